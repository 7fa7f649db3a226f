package dev.coppice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.access.Accounts;
import dev.coppice.metadata.User;
import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestServer.Reply;
import org.junit.jupiter.api.Test;

/** A server whose only credential is in its settings. */
class AdminTokenTest {
    private static final String TOKEN = "a-token-for-this-test";
    private static final String[] AS_ADMIN = {"Authorization", "Bearer " + TOKEN};
    private static final String PROJECT =
            "{\"projectReference\": {\"projectId\": \"test\"}, \"friendlyName\": \"Tests\"}";

    @Test
    void turnsAccountsOnAndLetsItsHolderMakeAProject() {
        try (TestServer server = new TestServer("--coppice.ephemeral", "--coppice.admin-token=" + TOKEN)) {
            assertThat(server.query("SELECT 1", "Authorization", "Bearer other").status())
                    .isEqualTo(401);
            assertThat(server.call("POST", "/coppice/reset", null).status()).isEqualTo(401);
            assertThat(server.call("GET", "/projects/test/datasets", null, AS_ADMIN)
                            .status())
                    .isEqualTo(404);

            Reply made = server.call("POST", "/bigquery/v2/projects", PROJECT, AS_ADMIN);
            assertThat(made.ok().path("friendlyName").asString()).isEqualTo("Tests");
            server.call("GET", "/projects/test/datasets", null, AS_ADMIN).ok();
            assertThat(server.call("POST", "/projects", PROJECT, AS_ADMIN).status())
                    .isEqualTo(409);

            server.call("POST", "/coppice/reset", null, AS_ADMIN).ok();
            assertThat(server.call("GET", "/projects/test/datasets", null, AS_ADMIN)
                            .status())
                    .isEqualTo(404);

            Accounts accounts = server.get(Accounts.class);
            accounts.create(User.ADMIN, "other", "a long password", true);
            accounts.remove(User.ADMIN, "admin");
            accounts.create(accounts.anyAdmin(), "admin", "a long password", true);
            assertThat(server.query("SELECT 1", AS_ADMIN).status()).isEqualTo(401);
        }
    }

    @Test
    void aShortOneIsRefused() {
        assertThatThrownBy(() -> new TestServer("--coppice.ephemeral", "--coppice.admin-token=short"))
                .hasMessageContaining("COPPICE_ADMIN_TOKEN needs 16");
    }
}
