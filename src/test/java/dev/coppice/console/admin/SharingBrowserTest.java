package dev.coppice.console.admin;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.coppice.access.Accounts;
import dev.coppice.console.Links;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class SharingBrowserTest extends WithAccounts {

    @Test
    void aTickChangesOnlyItsColumnAndShowsWhatTheServerHolds() {
        given("CREATE TABLE d.staff (name STRING, Salary INT64, born DATE, gone BOOL)");
        visitAs("admin", Links.of(table("staff")));
        press("Share");
        assertThat(field("born")).isEnabled();
        server.get(PolicyService.class)
                .change(User.ADMIN, table("staff"), policy -> policy.restricting("salary", true));
        field("born").check();
        assertThat(field("Salary")).isChecked();
        Assertions.assertThat(staffPolicy().restrictedColumns()).containsOnly("salary", "born");

        given("ALTER TABLE d.staff DROP COLUMN gone");
        field("gone").click();
        assertThat(dialog()).containsText("has no column named gone");
        assertThat(field("gone")).not().isChecked();

        expectErrors("500");
        page.route("**/share/restrict*", SharingBrowserTest::fail);
        field("born").click();
        assertThat(dialog()).containsText("status 500");
        assertThat(field("born")).hasJSProperty("indeterminate", true);
        assertThat(dialog().getByText("may not have been saved")).isVisible();
        page.unrouteAll();

        page.route("**/share/restrict*", SharingBrowserTest::fail, new Page.RouteOptions().setTimes(1));
        field("born").click();
        assertThat(field("born")).isChecked();
        assertThat(field("born")).hasJSProperty("indeterminate", false);
        assertThat(dialog()).containsText("status 500");

        field("name").dblclick();
        page.waitForResponse(
                response -> response.url().endsWith("column=born"),
                () -> field("born").uncheck());
        Assertions.assertThat(staffPolicy().restrictedColumns()).containsOnly("salary");
        assertThat(dialog().locator(".refusal")).hasCount(0);
    }

    @Test
    void aTickWhoseAnswerIsLostStaysTicked() {
        expectErrors("500");
        given("CREATE TABLE d.staff (name STRING, born DATE)");
        visitAs("admin", Links.of(table("staff")));
        press("Share");
        assertThat(field("born")).isEnabled();
        page.route(
                "**/share/restrict*",
                route -> {
                    route.fetch();
                    server.get(PolicyService.class)
                            .change(User.ADMIN, table("staff"), policy -> policy.restricting("name", true));
                    fail(route);
                },
                new Page.RouteOptions().setTimes(1));
        field("born").click();
        assertThat(field("name")).isChecked();
        assertThat(field("born")).isChecked();
        assertThat(dialog().locator(".refusal")).hasCount(0);
    }

    @Test
    void aMistypedUserIsMarkedAndAnAccountOfThatNameIsToldWhatItInherits() {
        given("GRANT `roles/bigquery.dataEditor` ON SCHEMA d TO 'user:anaylst'");
        addUser("analyst", false);
        visitAs("admin", "/admin/iam");
        press("Grant or revoke");
        grant("analyst");
        assertThat(dialog()).not().containsText("No such user");
        grant("anaylst");
        assertThat(dialog().locator("tr:has(.badge)")).containsText("anaylst No such user");
        assertAccessible("share-unknown-user");
        press("Done");
        assertThat(panel().locator("tr:has(.badge)")).containsText("anaylst No such user");

        link("Users").click();
        assertThat(panel()).containsText("anaylst Data Editor " + project + ".d");
        assertAccessible("users-unclaimed");
        press("Add user");
        field("User name").fill("Anaylst");
        field("Password").fill(PASSWORD);
        press("Add");
        assertThat(dialog()).containsText("Data Viewer on " + project + " Data Editor on " + project + ".d");
        assertAccessible("add-user-inherits");
        field("I understand").check();
        submit();
        assertThat(panel()).not().containsText("names with no account");
    }

    @Test
    void editUserLeftOpenDoesNotUndoADemotion() {
        Accounts accounts = server.get(Accounts.class);
        addUser("demoted", true);
        visitAs("admin", "/admin/users");
        press("Edit demoted");
        field("New password").fill("another password");
        accounts.update(User.ADMIN, "demoted", null, false);
        submit();
        Assertions.assertThat(accounts.signIn("demoted", "another password")
                        .orElseThrow()
                        .admin())
                .isFalse();
    }

    @Test
    void givingUpOnesOwnRoleIsNotReportedAsARefusal() {
        addUser("steward", false);
        server.get(PolicyService.class)
                .change(User.ADMIN, project, policy -> policy.granting(Grant.toUser(Role.ADMIN, "steward")));
        visitAs("steward", "/admin/iam");
        press("Grant or revoke", "Revoke Admin from steward");
        assertThat(page.locator("#toasts")).containsText("You can no longer share " + project);
        visit("/admin/settings");
        assertThat(panel()).containsText("Ask an admin for a role");
    }

    @Test
    void aConditionalGrantIsRevokedAlone() {
        given("CREATE TABLE d.staff (name STRING)");
        Grant always = Grant.toUser(Role.DATA_VIEWER, "temp");
        Grant sometimes =
                always.when(new Grant.Condition("request.time < timestamp('2030-01-01T00:00:00Z')", "", "", ""));
        server.get(PolicyService.class)
                .change(
                        User.ADMIN,
                        table("staff"),
                        policy -> policy.granting(always).granting(sometimes));
        visitAs("admin", Links.of(table("staff")));
        press("Share");
        dialog().locator("tr:has-text('If request.time') button").click();
        assertThat(dialog()).not().containsText("Gives nothing here");
        Assertions.assertThat(staffPolicy().grants()).containsExactly(always);
    }

    private static void fail(Route route) {
        route.fulfill(new Route.FulfillOptions().setStatus(500));
    }

    private void grant(String name) {
        field("User name").fill(name);
        press("Grant");
        assertThat(button("Revoke Data Viewer from " + name)).isVisible();
    }

    private Policy staffPolicy() {
        return server.get(PolicyService.class).get(User.ADMIN, table("staff"));
    }
}
