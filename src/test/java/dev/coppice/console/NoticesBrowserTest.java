package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NoticesBrowserTest extends InBrowser {

    @Test
    void aLateAnswerLeavesAnotherDialogAlone() {
        visit(Links.of(project));
        List<Route> held = new ArrayList<>();
        page.route("**/datasets", held::add);
        for (String name : List.of("d", "late")) {
            press("Create dataset");
            field("Dataset ID").fill(name);
            press("OK", "Cancel");
        }
        press("Create dataset");
        field("Dataset ID").fill("typed");
        page.waitForCondition(() -> held.size() == 2);

        held.get(0).resume();
        assertThat(toast()).containsText("Already Exists");
        assertThat(refusal()).hasCount(0);
        held.get(1).resume();
        assertThat(toast()).containsText("Created the dataset late");
        assertThat(node("late")).isVisible();
        assertThat(field("Dataset ID")).hasValue("typed");
        assertThat(page).hasURL(Links.of(project));
    }

    @Test
    void aDialogKeepsItsInputThroughEveryFailure() {
        expectErrors("Failed to load resource");
        expectErrors("Response Status Error Code");
        expectErrors("htmx:");
        visit(Links.of(project));
        press("Create dataset");
        field("Dataset ID").fill("typed");

        failWith(new Route.FulfillOptions().setStatus(500), "status 500");
        failWith(new Route.FulfillOptions().setStatus(401).setHeaders(Map.of("HX-Refresh", "true")), "signed out");

        page.context().setOffline(true);
        press("OK");
        assertThat(refusal()).containsText("did not answer");
        page.waitForRequest(server.url() + "/", () -> {});
        page.context().setOffline(false);
        assertThat(toast()).containsText("Connected again");
        assertThat(refusal()).hasCount(0);

        // As in a tab that missed the news of another's sign-in.
        page.evaluate("document.body.dataset.csrfToken = 'stale'");
        press("OK");
        assertThat(refusal()).containsText("refused");
        submit();
        assertThat(node("typed")).isVisible();
    }

    @Test
    void anEditorSendsWhatWasTypedDuringAnOutageOnceItIsOver() {
        expectErrors("Failed to load resource");
        expectErrors("htmx:");
        compose("SELECT 1");
        assertThat(validator()).containsText("will process");
        page.context().setOffline(true);
        page.waitForRequest(server.url() + "/", () -> page.keyboard().insertText(", offline"));
        page.context().setOffline(false);
        assertThat(validator()).containsText("Unrecognized name: offline");
    }

    @Test
    void aProblemGoesWithItsCause() {
        compose("");
        press("Run");
        assertThat(toast()).containsText("Type a query first");
        type("SELECT 1");
        assertThat(toast()).hasCount(0);

        compose("");
        press("Run");
        assertThat(toast()).containsText("Type a query first");
        node(project.project()).click();
        assertThat(toast()).hasCount(0);

        press("Create dataset");
        field("Dataset ID").fill("d");
        press("OK");
        assertThat(refusal()).containsText("Already Exists");
        field("Dataset ID").fill("e");
        assertThat(refusal()).hasCount(0);
        press("Cancel");

        expectErrors("500");
        page.route("**/explorer", route -> route.fulfill(new Route.FulfillOptions().setStatus(500)));
        press("Contents of d");
        assertThat(toast()).containsText("status 500");
        page.unroute("**/explorer");
        press("Contents of d");
        assertThat(toast()).hasCount(0);
    }

    private void failWith(Route.FulfillOptions answer, String explanation) {
        page.route("**/datasets", route -> route.fulfill(answer));
        press("OK");
        assertThat(refusal()).containsText(explanation);
        page.unroute("**/datasets");
    }

    private Locator toast() {
        return page.locator(".toast");
    }

    private Locator refusal() {
        return dialog().locator(".refusal");
    }
}
