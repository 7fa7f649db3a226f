package dev.coppice.console.admin;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.coppice.catalog.Catalog;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.User;
import dev.coppice.resource.ProjectService;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProjectAdminBrowserTest extends WithAccounts {

    @Test
    void shuttingTheLastProjectDownSaysWhatGoesAndLeavesAWayOn() {
        given("""
                CREATE TABLE d.t AS SELECT 1 AS a;
                CREATE VIEW d.v AS SELECT * FROM d.t;
                CREATE FUNCTION d.f() AS (1);
                EXPORT DATA OPTIONS (uri = 'gs://%s/in/t-*.csv') AS SELECT * FROM d.t""".formatted(project));
        ProjectService projects = server.get(ProjectService.class);
        projects.shutDown(User.ADMIN, ProjectService.FIRST);
        visitAs("admin", "/admin/settings");
        press("Shut down");
        assertThat(dialog()).containsText("1 dataset, 1 table (8 B), 1 view, 1 routine");
        assertThat(dialog()).containsText("Its bucket gs://" + project + "/ has 1 file (2 B)");
        assertAccessible("shut-down-contents");
        field("To confirm").fill(project.project());
        given("CREATE TABLE d.late AS SELECT 1 AS a");
        press("Shut down");
        assertThat(dialog().locator(".question")).containsText("2 tables (16 B)");
        field("I understand").check();
        press("Shut down");
        assertThat(page.locator("#toasts")).containsText("Shut down the project " + project);
        assertThat(page.locator("#toasts")).containsText("gs://" + project + ".shut-down.");

        visit("/admin/iam");
        assertThat(panel()).containsText("No project is selected");
        assertAccessible("no-project");
        link("Audit").click();
        assertThat(panel()).containsText("Renamed the bucket");
        link("Settings").click();
        press("Create project");
        field("Project name").fill("Twin");
        projects.create(User.ADMIN, project, "Twin");
        press("Create");
        assertThat(dialog()).containsText("There is a project named Twin already");
        field("I understand").check();
        press("Create");
        assertThat(page.locator("#toasts")).containsText("Created the project twin-project");

        projects.shutDown(User.ADMIN, new ProjectId("twin-project"));
        press("Navigation menu");
        link("IAM & Admin").click();
        assertThat(panel()).containsText("The project twin-project was shut down");
    }

    @Test
    void auditPagesAndSearchesAllOfItsEntries() {
        server.get(Catalog.class)
                .commit(draft -> IntStream.rangeClosed(1, 1234)
                        .forEach(number -> draft.audit(User.ADMIN, "Chore " + number + (number == 7 ? " at 5%" : ""))));
        visitAs("admin", "/admin/audit");
        filter("CHORE");
        assertThat(panel()).containsText("1 – 100 of 1,234");
        assertAccessible("audit-pages");
        link("Next").click();
        assertThat(panel().locator("td.wide").first()).hasText("Chore 1134");
        link("Last").click();
        assertThat(panel()).containsText("1,201 – 1,234 of 1,234");
        String time = panel().locator("td").first().innerText();

        filter("5%");
        assertThat(panel().locator("td.wide")).hasText(new String[] {"Chore 7 at 5%"});
        filter(time + " admin chore 123");
        assertThat(panel()).containsText("1 – 6 of 6");
        filter("no such thing");
        assertThat(panel()).containsText("No entry matches");
    }

    private void filter(String text) {
        field("Filter").fill(text);
        field("Filter").press("Enter");
    }
}
