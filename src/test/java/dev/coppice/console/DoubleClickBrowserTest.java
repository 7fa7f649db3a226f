package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Mouse;
import com.microsoft.playwright.Route;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** Each double click here is slow enough for the first click to be answered before the second. */
class DoubleClickBrowserTest extends InBrowser {

    @Test
    void actsOnceAndReachesNothingThatAppearsUnderThePointer() {
        given("CREATE TABLE d.t (n INT64)");
        visit(Links.of(table("t")));
        List<String> posts = new ArrayList<>();
        page.onRequest(
                request -> posts.add(request.method() + " " + request.url().replace(server.url(), "")));

        press("Star");
        assertThat(button("Star")).hasAttribute("aria-pressed", "true");
        clickAgain(button("Star"));

        press("Delete");
        field("To confirm").fill("t");
        clickAgain(button("Delete"));
        clickAgain(button("Cancel"));
        assertThat(dialog()).isVisible();
        press("Cancel");

        button("Navigation menu").dblclick();
        assertThat(link("Buckets")).isVisible();
        page.keyboard().press("Escape");

        press("Compose new query");
        assertThat(validator()).containsText("Type a query");
        clickAgain(button("Compose new query"));
        type("SELECT 1");
        assertThat(validator()).containsText("will process");

        Assertions.assertThat(posts)
                .containsOnlyOnce("POST /queries", "POST " + Links.with("/stars", "resource", table("t")))
                .doesNotContain("POST " + Links.of(table("t")) + "/delete");
    }

    @Test
    void quickClicksOnAPagerOrAToggleEachCount() {
        run("SELECT * FROM UNNEST(GENERATE_ARRAY(1, 500))");
        Locator range = panel().locator(".range");
        press("Next page");
        assertThat(range).containsText("51 – 100");
        clickAgain(button("Next page"));
        assertThat(range).containsText("101 – 150");

        List<Route> held = new ArrayList<>();
        page.route(url -> url.contains("page=4"), held::add);
        button("Next page").click(new Locator.ClickOptions().setClickCount(3));
        page.waitForCondition(() -> !held.isEmpty());
        held.get(0).resume();
        assertThat(range).containsText("251 – 300");

        press("Contents of d");
        assertThat(explorer()).containsText("No tables");
        clickAgain(button("Contents of d"));
        assertThat(explorer()).not().containsText("No tables");
    }

    /** The second click of a double click, wherever the control is now. */
    private void clickAgain(Locator control) {
        control.hover();
        page.mouse().down(new Mouse.DownOptions().setClickCount(2));
        page.mouse().up(new Mouse.UpOptions().setClickCount(2));
    }
}
