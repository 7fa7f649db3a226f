package dev.coppice.console.admin;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Page;
import dev.coppice.access.ApiTokens;
import dev.coppice.catalog.Catalog;
import dev.coppice.metadata.User;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** Several tabs of one browser share its session. */
class SignInBrowserTest extends WithAccounts {

    @Test
    void everyTabSignsInToItsOwnPageAndOutAgain() {
        page.navigate("/admin/audit?filter=a%20b");
        Page second = tabAt("/jobs");
        signIn(second, "admin", PASSWORD);
        assertThat(second).hasURL(server.url() + "/jobs");
        signIn(page, "admin", PASSWORD);
        assertThat(field("Filter")).hasValue("a b");

        second.getByText("Compose new query").click();
        assertThat(second.locator(".validator")).containsText("Type a query");
        Page third = tabAt("/signin");
        assertThat(third.locator("form")).containsText("You are signed in as admin");

        signOut(second);
        signOut(page);
        signIn(third, "admin", PASSWORD);
    }

    @Test
    void aSignInPageOutlivesTheServerAndItsCookies() {
        expectErrors("401");
        visitAs("admin", "/");
        compose("SELECT 'kept'");
        assertThat(validator()).containsText("will process");
        page.context().clearCookies();
        type("SELECT 'typed while signed out'");
        page.waitForURL(Pattern.compile("/signin"));

        expectErrors("favicon");
        server.restart();
        page.context().clearCookies();
        field("User name").fill("admin");
        field("Password").fill(PASSWORD);
        press("Sign in");
        assertThat(page.locator("[role=alert]")).containsText("The page had expired");
        signIn(page, "admin", PASSWORD);
        assertThat(editorText()).hasValue("SELECT 'typed while signed out'");
    }

    @Test
    void aWindowNeverActsAsWhoeverSignedInElsewhere() {
        expectErrors("401");
        addUser("successor", true);
        visitAs("admin", "/");
        compose("SELECT 'mine'");
        assertThat(validator()).containsText("will process");
        String editor = page.url();
        Page other = tabAt("/signin");
        press("Project: " + project, "Create project");
        field("Project name").fill("Made by whom");
        signIn(other, "successor", PASSWORD);

        press("Create");
        assertThat(dialog()).containsText("You are signed out");
        assertThat(field("Project name")).hasValue("Made by whom");
        Assertions.assertThat(server.get(Catalog.class).snapshot().projects())
                .noneMatch(each -> each.name().equals("Made by whom"));
        press("Cancel");
        type("SELECT 'still mine'");
        assertThat(page.locator("#toasts")).containsText("Another window signed in as successor");
        assertThat(button("Account of successor")).isVisible();

        signOut(page);
        visitAs("admin", editor);
        assertThat(editorText()).hasValue("SELECT 'still mine'");
    }

    @Test
    void aSecondTokenOfOneNameIsAskedAboutAndANewPasswordIsConfirmed() {
        User user = addUser("careful", false);
        visitAs("careful", "/account");
        press("Create API token");
        field("Name").fill("Laptop");
        server.get(ApiTokens.class).create(user, "Laptop");
        press("Create");
        assertThat(dialog()).containsText("You have a token named Laptop already");
        field("I understand").check();
        button("Create").dblclick();
        assertThat(field("Token")).hasValue(Pattern.compile("^cop_"));
        Assertions.assertThat(server.get(ApiTokens.class).list(user)).hasSize(2);
        press("Done");

        press("Change password");
        field("Current password").fill(PASSWORD);
        field("New password").fill("another password");
        press("Change");
        assertThat(page.locator(".sign-in")).containsText("Your password is changed");
        signIn(page, "careful", "another password");
    }

    @Test
    void revokingATokenAsksFirst() {
        User user = addUser("hasty", false);
        ApiTokens tokens = server.get(ApiTokens.class);
        String secret = tokens.create(user, "Nightly load");
        visitAs("hasty", "/account");
        button("Revoke Nightly load").dblclick();
        assertThat(dialog()).containsText("This revokes Nightly load");
        assertAccessible("revoke-token");
        Assertions.assertThat(tokens.userOf(secret)).isPresent();
        submit();
        assertThat(panel()).containsText("No API tokens yet");
        Assertions.assertThat(tokens.userOf(secret)).isEmpty();
    }

    private Page tabAt(String url) {
        Page tab = page.context().newPage();
        tab.navigate(url);
        return tab;
    }

    private static void signOut(Page tab) {
        tab.getByLabel("Account of").click();
        tab.getByText("Sign out").click();
        assertThat(tab).hasURL(Pattern.compile("/signin$"));
    }
}
