package dev.coppice.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import dev.coppice.access.Accounts;
import dev.coppice.access.ApiTokens;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.Lease;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.store.Database;
import dev.coppice.common.Names;
import dev.coppice.common.id.ProjectId;
import dev.coppice.execution.QueryRequest;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobId;
import dev.coppice.job.JobOptions;
import dev.coppice.job.JobRunner;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.DeletionService;
import dev.coppice.resource.PolicyService;
import dev.coppice.resource.ProjectService;
import dev.coppice.testing.Browserless;
import dev.coppice.testing.Restore;
import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestServer.Reply;
import dev.coppice.workspace.EditorTabs;
import dev.coppice.workspace.PersonalItems;
import dev.coppice.workspace.SavedQueries;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** Every role against every route, by the rules in {@code access/routes.txt}. */
class RouteRolesTest {
    private static final String PASSWORD = "a long password";
    private static final String SECRET_COLUMN = "hushcolumn";
    private static final String SECRET_VALUE = "hushvalue";
    private static final String QUERY = "SELECT * FROM d.people";
    private static final ProjectId PROJECT = ProjectService.FIRST;
    private static final Map<String, String> USUAL_FIELDS = Stream.of(
                    "name=mine",
                    "label=mine",
                    "table=mine",
                    "dataset=my-project.d",
                    "datasetId=my-project.d",
                    "resource=my-project.d",
                    "role=DATA_VIEWER",
                    "member=user:mine",
                    "password=" + PASSWORD,
                    "sql=" + QUERY,
                    "writer=mine",
                    "base=mine",
                    "revision=1",
                    "format=csv",
                    "location=US",
                    "description=x",
                    "labels=")
            .map(field -> field.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));

    private static final List<Member> MEMBERS = new ArrayList<>();
    private static final List<String> JOB_FAILURES = new CopyOnWriteArrayList<>();
    private static TestServer server;
    private static Lease fixture;
    private static String adminsJob;

    /** Has the role on the project, and may run jobs there. With no role, has nothing. */
    private record Member(String name, Role role, String token, Browserless console) {}

    @BeforeAll
    static void start() {
        server = new TestServer("--coppice.admin-password=" + PASSWORD);
        run("""
                CREATE SCHEMA d;
                CREATE SCHEMA spare;
                CREATE TABLE d.people CLUSTER BY id AS SELECT 1 AS id, '%s' AS %s;
                CREATE VIEW d.everyone AS SELECT * FROM d.people;
                CREATE FUNCTION d.f() AS (1);
                EXPORT DATA OPTIONS (uri = 'gs://my-project/people-*.csv', format = 'CSV') AS SELECT * FROM d.people""".formatted(SECRET_VALUE, SECRET_COLUMN));
        // So that a resource viewer, who may read other people's SQL, does not find the secrets there.
        server.get(JobRunner.class).forget(PROJECT);
        Stream.concat(Stream.of((Role) null), Role.PREDEFINED.stream())
                .map(RouteRolesTest::join)
                .forEach(MEMBERS::add);
        fixture = server.get(Catalog.class).lease();
        adminsJob = run(QUERY);
        server.get(JobRunner.class)
                .onDone(job ->
                        Optional.ofNullable(job.failure()).ifPresent(failure -> JOB_FAILURES.add(failure.message())));
    }

    @AfterAll
    static void stop() {
        fixture.close();
        server.close();
    }

    @Test
    void everyRouteHasARuleAndEveryRuleARoute() throws IOException {
        Set<String> routes = new TreeSet<>();
        server.context()
                .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .forEach((route, handler) -> {
                    if (handler.getBeanType().getName().startsWith("dev.coppice")) {
                        Set<RequestMethod> methods = route.getMethodsCondition().getMethods();
                        (methods.isEmpty() ? Set.of(RequestMethod.GET) : methods)
                                .forEach(method -> route.getPatternValues()
                                        .forEach(pattern -> routes.add(method + " " + pattern)));
                    }
                });
        Set<String> ruled = RouteRule.all().stream().map(RouteRule::route).collect(Collectors.toSet());
        assertThat(Sets.difference(routes, ruled))
                .as("routes with no rule in access/routes.txt")
                .isEmpty();
        assertThat(Sets.difference(ruled, routes)).as("rules with no route").isEmpty();
    }

    @TestFactory
    Stream<DynamicTest> eachRoleGetsWhatTheRuleSays() throws IOException {
        return RouteRule.all().stream()
                .map(rule ->
                        DynamicTest.dynamicTest(rule.route(), () -> MEMBERS.forEach(member -> check(rule, member))));
    }

    @Test
    void eachRoleIsToldWhatItMayDoToATable() {
        Map<String, List<Role>> holders = Map.of(
                "bigquery.tables.export", List.of(Role.DATA_VIEWER, Role.DATA_EDITOR, Role.DATA_OWNER, Role.ADMIN),
                "bigquery.tables.updateData", List.of(Role.DATA_EDITOR, Role.DATA_OWNER, Role.ADMIN),
                "bigquery.tables.getIamPolicy", List.of(Role.DATA_OWNER, Role.ADMIN));
        holders.forEach((permission, roles) -> assertThat(MEMBERS)
                .filteredOn(member -> server.call(
                                "POST",
                                TestServer.PROJECT + "/datasets/d/tables/people:testIamPermissions",
                                "{\"permissions\": [\"" + permission + "\"]}",
                                "Authorization",
                                "Bearer " + member.token)
                        .ok()
                        .has("permissions"))
                .extracting(Member::role)
                .containsExactlyElementsOf(roles));
    }

    private static void check(RouteRule rule, Member member) {
        Catalog catalog = server.get(Catalog.class);
        if (rule.pattern().contains("{deletion}")) {
            run("CREATE TABLE d.gone (id INT64); DROP TABLE d.gone");
        }
        Snapshot before = catalog.snapshot();
        JOB_FAILURES.clear();
        Reply reply = call(rule, member);
        while (server.get(JobRunner.class).unfinishedJobs() > 0) {
            LockSupport.parkNanos(1_000_000);
        }
        String seen = reply.body() + reply.headers().map() + JOB_FAILURES;
        boolean changed = catalog.snapshot() != before;
        if (changed) {
            Restore.project(catalog, fixture.snapshot(), PROJECT);
        }
        if (server.get(JobHistory.class).find(new JobId(PROJECT, adminsJob)).isEmpty()) {
            adminsJob = run(QUERY);
        }

        String who = member.name + " got " + reply.status() + " "
                + Ascii.truncate(seen.replaceAll("<[^>]*>|\\s+", " ").replaceAll(" +", " "), 500, "…");
        boolean denied = seen.contains("Access Denied");
        if (rule.allows(member.role)) {
            assertThat(reply.status() >= 500
                            || seen.contains("unexpectedly")
                            || (denied && !(rule.isOpen() && member.role == null)))
                    .as(who)
                    .isFalse();
        } else {
            boolean hidden = (rule.needs().equals("owner")
                            || member.role == null
                            || (rule.pattern().contains("{deletion}") && !has(member, Permission.TABLES_GET)))
                    && seen.matches("(?s).*(Not found|no longer kept|Ask an admin for a role).*");
            assertThat((denied || hidden) && !changed).as(who).isTrue();
        }
        assertThat(seen.contains(SECRET_VALUE) && !has(member, Permission.TABLES_GET_DATA))
                .as("a value leaked: " + who)
                .isFalse();
        // Whoever may list all jobs reads their SQL, with the names in it.
        boolean readsNames = has(member, Permission.TABLES_GET)
                || (has(member, Permission.JOBS_LIST_ALL) && rule.pattern().endsWith("/jobs"));
        assertThat(seen.contains(SECRET_COLUMN) && !readsNames)
                .as("a column leaked: " + who)
                .isFalse();
    }

    private static boolean has(Member member, Permission permission) {
        return member.role != null && member.role.has(permission);
    }

    private static Reply call(RouteRule rule, Member member) {
        String path = rule.pattern()
                .replace("{project}", PROJECT.project())
                .replace("{dataset}", "d")
                .replace("{table}", "people")
                .replace("{routine}", "f")
                .replace("{job}", adminsJob)
                .replace("{deletion}", rule.pattern().contains("{deletion}") ? deletedTable() : "")
                .replace("{advice}", UUID.randomUUID().toString())
                .replace("{id}", rule.pattern().contains("{id}") ? itemFor(rule, member) : "")
                .replaceAll("\\{\\w+}|\\*\\*", "0");
        Map<String, String> fields = rule.fields(rule.isApi() ? Map.of("uploadType", "resumable") : USUAL_FIELDS);
        String form = Browserless.form(fields.entrySet().stream()
                .flatMap(field -> Stream.of(field.getKey(), field.getValue()))
                .toArray(String[]::new));
        if (rule.isApi()) {
            return server.call(
                    rule.method(),
                    path + "?" + form,
                    rule.example().startsWith("{") ? rule.example() : null,
                    "Authorization",
                    "Bearer " + member.token);
        }
        if (rule.example().endsWith("multipart")) {
            String file = "--b\r\nContent-Disposition: form-data; name=\"chosen\"; filename=\"" + member.name
                    + ".csv\"\r\n\r\n1\r\n--b--\r\n";
            return member.console.call(
                    "POST",
                    path + "?" + form,
                    file,
                    "HX-Request",
                    "true",
                    "Content-Type",
                    "multipart/form-data; boundary=b");
        }
        boolean get = rule.method().equals("GET");
        return member.console.call(
                rule.method(), get ? path + "?" + form : path, get ? null : form, "HX-Request", "true");
    }

    private static String deletedTable() {
        return server.get(DeletionService.class)
                .deletions(User.ADMIN, PROJECT)
                .findFirst()
                .orElseThrow()
                .id()
                .toString();
    }

    /** An editor tab, a saved query or a token: the admin's, unless the example says "own". */
    private static String itemFor(RouteRule rule, Member member) {
        String owner = rule.example().equals("own") ? member.name : User.ADMIN.name();
        if (rule.pattern().startsWith("/account")) {
            server.get(ApiTokens.class).create(User.ADMIN, "the admin's");
            return server.get(ApiTokens.class).list(User.ADMIN).get(0).id();
        }
        Database database = server.get(Database.class);
        database.transact(() -> PersonalItems.forget(database, owner));
        return rule.pattern().startsWith("/saved")
                ? server.get(SavedQueries.class)
                        .create(owner, UUID.randomUUID(), "saved", QUERY)
                        .id()
                : server.get(EditorTabs.class).create(owner, QUERY).id();
    }

    private static Member join(Role role) {
        String name = "as-" + Names.fold(String.valueOf(role));
        server.get(Accounts.class).create(User.ADMIN, name, PASSWORD, false);
        if (role != null) {
            server.get(PolicyService.class)
                    .change(
                            User.ADMIN,
                            PROJECT,
                            policy -> policy.granting(Grant.toUser(role, name))
                                    .granting(Grant.toUser(Role.JOB_USER, name)));
        }
        Browserless console = new Browserless(server);
        console.signIn(name, PASSWORD);
        return new Member(
                name,
                role,
                server.get(ApiTokens.class).create(server.get(Accounts.class).get(User.ADMIN, name), "test"),
                console);
    }

    private static String run(String sql) {
        return server.get(Jobs.class)
                .query(JobOptions.of(User.ADMIN, PROJECT), QueryRequest.of(sql))
                .join()
                .id()
                .id();
    }
}
