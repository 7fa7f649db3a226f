package dev.coppice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.access.Accounts;
import dev.coppice.access.ApiTokens;
import dev.coppice.catalog.store.Database;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import dev.coppice.resource.ProjectService;
import dev.coppice.testing.Browserless;
import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestServer.Reply;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A server with accounts. */
class AccountsTest {
    private static final String PASSWORD = "a long password";

    private static TestServer server;
    private static Accounts accounts;

    @BeforeAll
    static void start() {
        server = new TestServer("--coppice.admin-password=" + PASSWORD);
        accounts = server.get(Accounts.class);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void nothingButHealthIsOpenWithoutSigningIn() {
        assertThat(server.call("GET", "/actuator/health", null).status()).isEqualTo(200);
        assertThat(server.call("GET", "/actuator/metrics", null).status()).isEqualTo(401);
        assertThat(server.query("SELECT 1").status()).isEqualTo(401);
        assertThat(server.query("SELECT 1", "Authorization", "Bearer dummy").status())
                .isEqualTo(401);
        assertThat(server.call("GET", "/jobs", null)
                        .headers()
                        .firstValue("Location")
                        .orElseThrow())
                .endsWith("/signin?next=%2Fjobs");
        assertThat(new Browserless(server)
                        .get("/jobs?text=" + "%20".repeat(2000))
                        .headers()
                        .firstValue("Location")
                        .orElseThrow())
                .endsWith("/signin");
        assertThat(server.call("GET", "/jobs", null, "HX-Request", "true").status())
                .isEqualTo(401);
    }

    @Test
    void aSessionOpensTheConsoleButNotTheApi() {
        Browserless admin = new Browserless(server);
        admin.signIn("Admin", PASSWORD);
        assertThat(admin.get("/admin/users").body()).contains("Add user");
        assertThat(admin.get("/bigquery/v2/projects").status()).isEqualTo(401);
        admin.post("/signout");
        assertThat(admin.get("/admin/users").status()).isEqualTo(302);
    }

    @Test
    void signingInLeadsOnlyToTheConsolesOwnPages() {
        UnaryOperator<String> after = next -> {
            Browserless admin = new Browserless(server);
            admin.get("/signin");
            return target(admin.post("/signin", "username", "admin", "password", PASSWORD, "next", next));
        };
        assertThat(after.apply("/jobs?text=a%20b")).isEqualTo("/jobs?text=a%20b");
        assertThat(Stream.of("", "//other.example", "/\\other.example", "/\t/other.example", "https://other.example")
                        .map(after))
                .containsOnly("/");
    }

    @Test
    void signingInEndsTheCsrfTokenYetTheSameFormMayBeSentTwice() {
        Browserless admin = new Browserless(server);
        admin.get("/signin");
        UnaryOperator<String> signInAs =
                name -> target(admin.post("/signin", "username", name, "password", PASSWORD, "next", "/jobs"));
        assertThat(signInAs.apply("admin")).isEqualTo("/jobs");
        assertThat(admin.post("/account/tokens", "label", "stale").status()).isEqualTo(403);
        assertThat(signInAs.apply("Admin")).isEqualTo("/jobs");
        assertThat(signInAs.apply("other")).isEqualTo("/signin?expired&next=%2Fjobs");
    }

    private static String target(Reply redirect) {
        return redirect.headers().firstValue("Location").orElseThrow().replace(server.url(), "");
    }

    @Test
    void aNewPasswordOrARemovalEndsASessionAtOnce() {
        accounts.create(User.ADMIN, "leaver", PASSWORD, false);
        Browserless visitor = new Browserless(server);
        visitor.signIn("leaver", PASSWORD);
        assertThat(visitor.get("/account").status()).isEqualTo(200);
        accounts.update(User.ADMIN, "leaver", "another password", false);
        assertThat(visitor.get("/account").status()).isEqualTo(302);

        visitor.signIn("leaver", "another password");
        server.get(PolicyService.class)
                .change(
                        User.ADMIN,
                        ProjectService.FIRST,
                        policy -> policy.granting(Grant.toUser(Role.ADMIN, "leaver")));
        accounts.remove(User.ADMIN, "leaver");
        assertThat(visitor.get("/account").status()).isEqualTo(302);
        assertThat(server.get(PolicyService.class)
                        .get(User.ADMIN, ProjectService.FIRST)
                        .grants())
                .isEmpty();
    }

    @Test
    void aTokenWorksUntilItIsRevokedAndOnlyItsHashIsKept() {
        ApiTokens tokens = server.get(ApiTokens.class);
        String secret = tokens.create(User.ADMIN, "a script");
        Supplier<Reply> query = () -> server.query("SELECT SESSION_USER()", "Authorization", "Bearer " + secret);
        assertThat(query.get().ok().at("/rows/0/f/0/v").asString()).isEqualTo("admin");
        assertThat(server.get(Database.class)
                        .sql()
                        .sql("SELECT * FROM api_token, account")
                        .query()
                        .listOfRows()
                        .toString())
                .doesNotContain(secret, PASSWORD);
        tokens.revoke(User.ADMIN, tokens.list(User.ADMIN).get(0).id());
        assertThat(query.get().status()).isEqualTo(401);
    }

    @Test
    void repeatedFailuresMustWait() {
        accounts.create(User.ADMIN, "forgetful", PASSWORD, false);
        Browserless visitor = new Browserless(server);
        for (int i = 0; i < 5; i++) {
            assertThat(visitor.signIn("forgetful", "guess " + i)).endsWith("?wrong");
        }
        server.clock().advance(Duration.ofMinutes(-1));
        assertThat(visitor.signIn("forgetful", PASSWORD)).endsWith("?wait");
        server.clock().advance(Duration.ofMinutes(2));
        assertThat(visitor.signIn("forgetful", PASSWORD)).doesNotContain("signin");
    }

    @Test
    void theLastAdminStays() {
        assertThatThrownBy(() -> accounts.remove(User.ADMIN, "admin")).hasMessageContaining("is the last admin");
        assertThatThrownBy(() -> accounts.update(User.ADMIN, "admin", null, false))
                .hasMessageContaining("is the last admin");
    }
}
