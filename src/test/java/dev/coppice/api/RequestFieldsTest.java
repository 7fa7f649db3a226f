package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.client.json.GenericJson;
import com.google.api.client.util.ClassInfo;
import com.google.api.services.bigquery.Bigquery;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.metadata.RequestFields;
import dev.coppice.testing.TestServer.Reply;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;

class RequestFieldsTest extends ApiTest {
    @ParameterizedTest
    @CsvSource({
        "Dataset,Dataset",
        "Table,Table",
        "Routine,Routine",
        "Job,Job",
        "QueryRequest,QueryRequest",
        "InsertAllRequest,TableDataInsertAllRequest",
        "TestPermissions,TestIamPermissionsRequest",
        "GetPolicyRequest,GetIamPolicyRequest",
        "SetPolicyRequest,SetIamPolicyRequest"
    })
    void everyFieldOfGooglesModelIsClassified(String type, String model) throws ClassNotFoundException {
        List<JsonNode> bodies = samples(Class.forName("com.google.api.services.bigquery.model." + model), List.of())
                .toList();
        List<String> faults = new ArrayList<>();
        for (JsonNode body : bodies) {
            try {
                RequestFields.check(type, body);
            } catch (CoppiceException e) {
                faults.add(e.getMessage());
            }
        }
        assertThat(bodies).isNotEmpty();
        assertThat(faults)
                .filteredOn(fault -> !fault.contains("is not supported"))
                .isEmpty();
    }

    /** For each field at any depth, a value that has only that field. */
    private static Stream<JsonNode> samples(Type type, List<Type> around) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return samples(arguments[arguments.length - 1], around)
                    .map(item -> arguments.length == 1
                            ? Wire.JSON.createArrayNode().add(item)
                            : Wire.object().set("key", item));
        }
        if (!(type instanceof Class<?> model && GenericJson.class.isAssignableFrom(model))) {
            return Stream.of(Wire.JSON.stringNode("x"));
        }
        if (around.contains(type)) {
            return Stream.of(Wire.object());
        }
        List<Type> inside = Stream.concat(around.stream(), Stream.of(type)).toList();
        return ClassInfo.of(model).getFieldInfos().stream()
                .flatMap(field -> samples(field.getGenericType(), inside)
                        .map(value -> Wire.object().set(field.getName(), value)));
    }

    @Test
    void everyQueryParameterOfGooglesClientIsClassified() throws ClassNotFoundException {
        Set<String> inPath = Set.of("projectId", "datasetId", "tableId", "routineId", "jobId", "resource");
        for (ApiMethod method : ApiMethod.ALL) {
            Class<?> request = Class.forName(Bigquery.class.getName() + "$" + StringUtils.capitalize(method.resource())
                    + "$" + StringUtils.capitalize(method.name()));
            assertThat(RequestFields.namesIn(method.id()))
                    .as(method.id())
                    .containsAll(ClassInfo.of(request).getNames().stream()
                            .filter(name -> !inPath.contains(name))
                            .toList());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            tables  | 'view': {'query': 'SELECT 1 a', 'privacyPolicy': {'aggregationThresholdPolicy': {'threshold': 5}}} | view.privacyPolicy
            tables  | 'schema': {'fields': [{'name': 'a', 'dataPolicies': [{'name': 'p'}]}]} | dataPolicies
            tables  | 'schema': {'fields': [{'name': 'a', 'fields': [{'generatedColumn': {'generatedMode': 'GENERATED_ALWAYS'}}]}]} | generatedColumn
            tables  | 'schema': {'fields': [{'name': 'a', 'type': 'TIMESTAMP', 'timestampPrecision': '12'}]} | timestampPrecision
            tables  | 'schema': {'fields': [{'name': 'a', 'type': 'INT64', 'maxLength': '3'}]} | maxLength
            tables  | 'defaultCollation': 'und:ci' | defaultCollation
            tables  | 'externalDataConfiguration': {'fileSetSpecType': 'FILE_SET_SPEC_TYPE_NEW_LINE_DELIMITED_MANIFEST'} | fileSetSpecType
            tables  | 'clustering': {'fields': 'a'} | clustering.fields
            tables  | 'descripton': 'x' | Unknown field: descripton
            queries | 'queryResultsFormat': 'ARROW' | queryResultsFormat
            queries | 'parameterMode': 'BOTH' | parameterMode
            queries | 'destinationTable': {'tableId': 't'} | destinationTable
            jobs    | 'configuration': {'query': {'query': 'SELECT 1', 'scriptOptions': {'keyResultStatement': 'SECOND'}}} | scriptOptions
            jobs    | 'configuration': {'query': {'query': 'SELECT 1', 'priority': 'URGENT'}} | priority
            """)
    void whatWouldBeIgnoredIsRefusedByName(String collection, String fields, String name) {
        Reply reply = switch (collection) {
            case "tables" -> call("POST", TABLES, "{'tableReference': " + table("t") + ", " + fields + "}");
            case "queries" -> call("POST", PROJECT + "/queries", "{'query': 'SELECT 1', " + fields + "}");
            default -> call("POST", PROJECT + "/jobs", "{" + fields + "}");
        };
        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.body()).contains(name);
    }

    @Test
    void defaultsAndWhatWasReceivedPass() {
        JsonNode table = call("POST", TABLES, """
                {'tableReference': {'tableId': 't'}, 'defaultRoundingMode': 'ROUNDING_MODE_UNSPECIFIED', 'materializedView': null,
                 'friendly_name': 'Tea', 'encryptionConfiguration': {'kmsKeyName': null},
                 'schema': {'fields': [{'name': 'a', 'type': 'TIMESTAMP', 'timestampPrecision': 6, 'policyTags': {'names': []}}]}}
                """).ok();
        assertThat(call("PUT", TABLES + "/t", table.toString())
                        .ok()
                        .get("friendlyName")
                        .asString())
                .isEqualTo("Tea");
        call("PUT", DATASET, get(DATASET).toString()).ok();
    }

    @Test
    void aScriptCanGiveTheRowsOfItsFirstSelect() {
        String id = call("POST", PROJECT + "/jobs", """
                {'configuration': {'query': {'scriptOptions': {'keyResultStatement': 'FIRST_SELECT'}, 'query':
                 'CREATE TEMP TABLE t AS SELECT 1 a; IF (SELECT a FROM t) = 1 THEN SELECT a FROM t; END IF; SELECT 2; DROP TABLE t'}}}
                """)
                .ok()
                .at("/jobReference/jobId")
                .asString();
        assertThat(rows(get(PROJECT + "/queries/" + id + "?timeoutMs=100000"))).containsExactly("1");
    }

    @Test
    void eachStatementOfAScriptHasItsLimits() {
        sql("CREATE TABLE wire.t AS SELECT 1 a");
        String twice = "SELECT a FROM wire.t; SELECT a + 1 FROM wire.t";
        // A query that reads anything is billed for 10 MB.
        assertThat(script(twice, "'statementByteBudget': '11000000', 'statementTimeoutMs': '100000'"))
                .isEmpty();
        assertThat(script(twice, "'statementByteBudget': '1'")).contains("statementByteBudget");
        assertThat(script(
                        "LOOP SELECT SUM(x * a) FROM wire.t, UNNEST(GENERATE_ARRAY(1, 1000000)) x; END LOOP",
                        "'statementTimeoutMs': '1'"))
                .contains("A statement timed out");
    }

    private String script(String text, String options) {
        return job("{'query': {'query': '" + text + "', 'scriptOptions': {" + options + "}}}");
    }

    @Test
    void aDatasetKeepsItsStorageSettings() {
        call("PATCH", DATASET, "{'maxTimeTravelHours': '48', 'storageBillingModel': 'PHYSICAL'}")
                .ok();
        call("PUT", DATASET, get(DATASET).toString()).ok();
        assertThat(get(DATASET).path("maxTimeTravelHours").asString("")).isEqualTo("48");
        sql("ALTER SCHEMA wire SET OPTIONS (max_time_travel_hours = 72)");
        assertThat(sql("""
                SELECT option_value FROM INFORMATION_SCHEMA.SCHEMATA_OPTIONS
                WHERE schema_name = 'wire' AND option_name != 'location' ORDER BY option_name""")).containsExactly("72", "\"PHYSICAL\"");
        assertThat(call("PATCH", DATASET, "{'maxTimeTravelHours': 50}").body()).contains("multiple of 24");
    }

    @Test
    void settingsThatCannotChangeAResultPass() {
        assertThat(rows(call("POST", PROJECT + "/queries", """
                {'query': 'SELECT 1', 'allowLargeResults': true, 'flattenResults': false, 'maximumBillingTier': 2,
                 'createDisposition': 'CREATE_IF_NEEDED', 'writeDisposition': 'WRITE_TRUNCATE', 'reservation': 'none',
                 'writeIncrementalResults': true}
                """).ok())).containsExactly("1");
        call("POST", DATASET + "/routines", """
                {'routineReference': {'routineId': 'f'}, 'routineType': 'SCALAR_FUNCTION', 'definitionBody': '1',
                 'determinismLevel': 'DETERMINISTIC', 'securityMode': 'INVOKER'}
                """).ok();
    }

    @Test
    void queryParametersAreCheckedToo() {
        assertThat(server.call("GET", TABLES + "?maxresults=1", null).body())
                .contains("Unknown query parameter: maxresults");
        assertThat(server.call("GET", TABLES + "?alt=proto", null).body()).contains("proto of alt is not supported");
        assertThat(call("PATCH", DATASET + "?updateMode=SOME", "{}").body()).contains("Invalid value for updateMode");
    }

    @Test
    void aMissingMethodIsNeitherNotFoundNorRetried() {
        for (Reply reply : List.of(
                server.call("GET", DATASET + "/models", null),
                server.call("GET", TABLES + "/t/rowAccessPolicies", null))) {
            assertThat(reply.status() + " " + reply.reason()).isEqualTo("400 notImplemented");
        }
    }

    @ParameterizedTest
    @CsvSource({"PATCH", "PUT"})
    void anUpdateModeLeavesTheOtherPartAlone(String verb) {
        String access = "'access': [{'role': 'OWNER', 'specialGroup': 'allAuthenticatedUsers'}]";
        JsonNode before = get(DATASET);
        JsonNode described = call(
                        verb, DATASET + "?updateMode=UPDATE_METADATA", "{'labels': {'a': 'b'}, " + access + "}")
                .ok();
        assertThat(described.get("access")).isEqualTo(before.get("access"));
        JsonNode shared = call(verb, DATASET + "?updateMode=UPDATE_ACL", "{'labels': null, " + access + "}")
                .ok();
        assertThat(shared.at("/labels/a").asString("")).isEqualTo("b");
        assertThat(shared.at("/access/0/specialGroup").asString("")).isEqualTo("allAuthenticatedUsers");
    }

    @Test
    void ifMatchGuardsEveryChange() {
        sql("CREATE TABLE wire.t (a INT64); CREATE FUNCTION wire.f() AS (1)");
        String routine = DATASET + "/routines/f";
        String etag = get(routine).get("etag").asString();
        call("PUT", routine, "{'definitionBody': '2'}", "If-Match", etag).ok();
        assertThat(call("PUT", routine, "{'definitionBody': '3'}", "If-Match", etag)
                        .status())
                .isEqualTo(412);
        for (String path : List.of(routine, TABLES + "/t", DATASET)) {
            assertThat(server.call("DELETE", path, null, "If-Match", etag).status())
                    .isEqualTo(412);
            assertThat(server.call(
                                    "DELETE",
                                    path,
                                    null,
                                    "If-Match",
                                    get(path).get("etag").asString())
                            .status())
                    .isEqualTo(204);
        }
    }

    @Test
    void anExternalJsonTableIsReadInItsEncoding() throws IOException {
        Path bucket = Files.createDirectories(
                server.get(DataDirectory.class).buckets().resolve("my-project"));
        Files.writeString(bucket.resolve("latin.json"), "{\"s\": \"é\"}", StandardCharsets.ISO_8859_1);
        JsonNode table = call("POST", TABLES, """
                {'tableReference': {'tableId': 't'}, 'externalDataConfiguration': {'sourceUris': ['gs://my-project/latin.json'],
                 'sourceFormat': 'NEWLINE_DELIMITED_JSON', 'autodetect': true, 'jsonOptions': {'encoding': 'ISO-8859-1'}}}
                """).ok();
        assertThat(table.at("/externalDataConfiguration/jsonOptions/encoding").asString(""))
                .isEqualTo("ISO-8859-1");
        assertThat(sql("SELECT s FROM wire.t")).containsExactly("é");
    }

    @Test
    void optionsOfCsvAreRefusedForOtherFormats() {
        sql(
                "EXPORT DATA OPTIONS (uri = 'gs://my-project/lines-*.json', format = 'JSON', overwrite = true) AS SELECT 1 AS a");
        String load =
                "{'load': {'sourceUris': ['gs://my-project/lines-*.json'], 'sourceFormat': 'NEWLINE_DELIMITED_JSON',"
                        + " 'autodetect': true, 'destinationTable': " + table("t") + ", ";
        assertThat(job(load + "'skipLeadingRows': 1}}")).contains("skip_leading_rows is only for CSV");
        assertThat(job(load + "'skipLeadingRows': 0, 'fieldDelimiter': ',', 'allowJaggedRows': true}}"))
                .isEmpty();
        String external = "CREATE EXTERNAL TABLE wire.e OPTIONS (uris = ['gs://my-project/lines-*.json']";
        assertThat(server.query(external + ", null_marker = '1')").body()).contains("null_marker is only for CSV");
        sql(external + ")");
        assertThat(call(
                                "PATCH",
                                TABLES + "/e",
                                "{'externalDataConfiguration': {'csvOptions': {'fieldDelimiter': ';'}}}")
                        .body())
                .contains("field_delimiter is only for CSV");
    }

    @Test
    void sqlRefusesWhatItWouldIgnore() {
        sql(
                "CREATE TABLE wire.t (a INT64); EXPORT DATA OPTIONS (uri = 'gs://my-project/wire-*.csv', overwrite = true) AS SELECT 1 AS a");
        String files = " FROM FILES (format = 'CSV', uris = ['gs://my-project/wire-*.csv'])";
        Map.of(
                        "ALTER TABLE wire.t ALTER COLUMN a SET DATA TYPE NUMERIC OPTIONS (description = 'x')",
                        "in SET DATA TYPE",
                        "CREATE TABLE wire.u (s STRUCT<a INT64 PRIMARY KEY NOT ENFORCED>)",
                        "A key inside a STRUCT",
                        "LOAD DATA INTO wire.u (a INT64, PRIMARY KEY (a) NOT ENFORCED)" + files,
                        "A key in LOAD DATA",
                        "LOAD DATA INTO wire.t OPTIONS (description = 'x')" + files,
                        "differ from those given")
                .forEach((text, cause) -> assertThat(server.query(text).body()).contains(cause));
        sql("LOAD DATA OVERWRITE wire.t OPTIONS (description = 'x')" + files);
        assertThat(get(TABLES + "/t").path("description").asString("")).isEqualTo("x");
    }
}
