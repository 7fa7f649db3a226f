package dev.coppice.console.admin;

import com.microsoft.playwright.Page;
import dev.coppice.access.Accounts;
import dev.coppice.console.InBrowser;
import dev.coppice.metadata.User;
import dev.coppice.testing.TestServer;

/** A browser test on the server with accounts that such tests share. Use names of your own. */
abstract class WithAccounts extends InBrowser {
    static final String PASSWORD = "a long password";

    private static TestServer shared;

    @Override
    protected TestServer server() {
        if (shared == null) {
            shared = new TestServer("--coppice.admin-password=" + PASSWORD);
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    User addUser(String name, boolean admin) {
        Accounts accounts = server.get(Accounts.class);
        accounts.create(User.ADMIN, name, PASSWORD, admin);
        return accounts.get(User.ADMIN, name);
    }

    void visitAs(String name, String url) {
        page.navigate(url);
        signIn(page, name, PASSWORD);
    }

    /** From the sign-in page that the tab shows, into the console. */
    static void signIn(Page tab, String name, String password) {
        tab.getByLabel("User name").fill(name);
        tab.getByLabel("Password").fill(password);
        tab.getByLabel("Password").press("Enter");
        tab.locator("#tree a").first().waitFor();
    }
}
