package dev.coppice.resource;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.DatasetId;
import dev.coppice.metadata.User;
import dev.coppice.testing.Browserless;
import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestServer.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.web.util.HtmlUtils;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.json.JsonMapper;

/** Puts each case of {@code three-doors.yaml} through SQL, REST and the console's forms, and expects the same of all. */
class ThreeDoorsTest {
    private static final String DATASET = "/datasets/doors";
    private static final Pattern HIDDEN_FIELD = Pattern.compile("type=\"hidden\" name=\"([^\"]*)\" value=\"([^\"]*)\"");

    private final TestServer server = TestServer.shared();

    enum Door {
        SQL,
        REST,
        CONSOLE
    }

    /** The file says what each part means. */
    record Case(
            String name,
            @Nullable String given,
            @Nullable String sql,
            @Nullable String rest,
            @Nullable Map<String, String> form,
            @Nullable String error,
            @Nullable String sqlReason,
            @Nullable String then) {
        boolean fits(Door door) {
            return switch (door) {
                case SQL -> sql != null;
                case REST -> rest != null;
                case CONSOLE -> form != null;
            };
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Arguments> cases() throws IOException {
        try (InputStream file = ThreeDoorsTest.class.getResourceAsStream("/resource/three-doors.yaml")) {
            Object cases = new Yaml().load(file);
            return Stream.of(JsonMapper.shared().convertValue(cases, Case[].class))
                    .flatMap(each -> Stream.of(Door.values()).filter(each::fits).map(door -> Arguments.of(each, door)));
        }
    }

    @AfterEach
    void dropDataset() {
        server.query("DROP SCHEMA IF EXISTS doors CASCADE").ok();
    }

    @ParameterizedTest(name = "{0}, by {1}")
    @MethodSource("cases")
    void everyDoorKeepsTheRule(Case each, Door door) {
        server.query("CREATE SCHEMA doors; " + Objects.toString(each.given, "")).ok();
        List<Object> before = contents();
        Reply reply = switch (door) {
            case SQL -> server.query(Objects.requireNonNull(each.sql));
            case REST -> call(Objects.requireNonNull(each.rest));
            case CONSOLE -> post(Objects.requireNonNull(each.form));
        };
        if (each.error == null) {
            assertThat(reply.status()).as(reply.body()).isBetween(200, 299);
            server.query(Objects.requireNonNull(each.then)).ok();
        } else {
            assertThat(reply.status()).as(reply.body()).isBetween(400, 499);
            assertThat(HtmlUtils.htmlUnescape(reply.body())).contains(each.error);
            assertThat(contents()).isEqualTo(before);
            if (door == Door.SQL && each.sqlReason != null) {
                assertThat(reply.reason()).isEqualTo(each.sqlReason);
            }
        }
        server.call("GET", TestServer.PROJECT + DATASET + "/tables", null).ok();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "CREATE TABLE doors.t (b STRING)"})
    void aLoadKeepsTheRulesOfTheTableThatItMakes(String given) {
        server.query("CREATE SCHEMA doors; " + given).ok();
        List<Object> before = contents();
        String job = """
                {"configuration": {"load": {"writeDisposition": "WRITE_TRUNCATE",
                  "destinationTable": {"projectId": "my-project", "datasetId": "doors", "tableId": "t"},
                  "schema": {"fields": [{"name": "a", "type": "INTEGER", "defaultValueExpression": "TRUE"}]}}}}""";
        String id = server.call(
                        "POST",
                        "/upload" + TestServer.PROJECT + "/jobs?uploadType=multipart",
                        "--b\r\nContent-Type: application/json\r\n\r\n" + job
                                + "\r\n--b\r\nContent-Type: text/csv\r\n\r\n1\r\n--b--",
                        "Content-Type",
                        "multipart/related; boundary=b")
                .ok()
                .at("/jobReference/jobId")
                .asString();
        assertThat(server.call("GET", TestServer.PROJECT + "/queries/" + id, null)
                        .body())
                .contains("cannot be assigned to column type INT64");
        assertThat(contents()).isEqualTo(before);
    }

    private List<Object> contents() {
        Snapshot snapshot = server.get(PolicyService.class).accessOf(User.ADMIN).snapshot();
        DatasetId id = ProjectService.FIRST.dataset("doors");
        return List.of(snapshot.dataset(id), List.copyOf(snapshot.tables(id)), List.copyOf(snapshot.routines(id)));
    }

    private Reply call(String request) {
        String[] parts = request.split(" ", 3);
        return server.call(
                parts[0],
                TestServer.PROJECT + inDataset(parts[1]),
                parts.length == 3 ? parts[2].replace('\'', '"') : null);
    }

    /** Opens the dialog first, as a browser does, and sends its hidden fields too. */
    private Reply post(Map<String, String> form) {
        Map<String, String> fields = new HashMap<>(Maps.transformValues(form, value -> value.replace('\'', '"')));
        String to = Objects.requireNonNull(fields.remove("to"));
        String path = to.startsWith("/") ? to : "/projects/my-project" + inDataset(to);
        Browserless visitor = new Browserless(server);
        visitor.get("/");
        HIDDEN_FIELD
                .matcher(visitor.call("GET", path, null, "HX-Request", "true").body())
                .results()
                .forEach(field -> fields.putIfAbsent(field.group(1), HtmlUtils.htmlUnescape(field.group(2))));
        return visitor.post(
                path,
                fields.entrySet().stream()
                        .flatMap(field -> Stream.of(field.getKey(), field.getValue()))
                        .toArray(String[]::new));
    }

    private static String inDataset(String path) {
        return path.equals(".") ? DATASET : DATASET + "/" + path;
    }
}
