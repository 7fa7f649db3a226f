package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.FilePayload;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.TableService;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In the Create table dialog, fields keep their columns, and each file starts afresh. */
class NewTableEditsBrowserTest extends InBrowser {

    @BeforeEach
    void openDialog() {
        visit(Links.of(project.dataset("d")));
        press("Create table");
    }

    private void upload(String name, String content) {
        field("Select file").setInputFiles(new FilePayload(name, "text/csv", content.getBytes(StandardCharsets.UTF_8)));
    }

    private Locator preview() {
        return dialog().locator("#file-preview");
    }

    private Locator types() {
        return preview().locator("th:not(:first-child) small");
    }

    private void assertPreview(String... values) {
        assertThat(preview().locator("td")).hasText(values);
        assertThat(dialog().locator(".htmx-request")).hasCount(0);
    }

    private void enter(String label, String text) {
        field(label).fill(text);
        page.keyboard().press("Tab");
        assertThat(dialog().locator(".htmx-request")).hasCount(0);
    }

    private void assertLoads(String... values) {
        assertPreview(values);
        assertCreates(values);
    }

    private void assertCreates(String... values) {
        String name = field("Table name").inputValue();
        submit();
        visit(Links.of(table(name)));
        link("Preview").click();
        assertThat(cells()).hasText(values);
    }

    private String layoutOf(String name) {
        Table table = server.get(TableService.class).get(User.ADMIN, table(name));
        return table.layout().sql(table.schema());
    }

    @Test
    void readsARepairedFileAgain(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("book.csv"), "PK\3\4 and so on");
        field("Select file").setInputFiles(file);
        assertThat(preview()).containsText("save the sheet as CSV");
        press("Create table");
        assertThat(dialog().locator(".refusal")).containsText("spreadsheet");

        field("Select file").setInputFiles(Files.writeString(file, "item,price\npen,\"$1,234.50\"\nink,($5)\n"));
        assertThat(types()).hasText(new String[] {"STRING", "NUMERIC"});
        assertThat(dialog().locator(".problem")).hasCount(0);
        assertLoads("pen", "1234.5", "ink", "-5");
    }

    @Test
    void startsAfreshWithAnotherFile() {
        upload("first.csv", "Sales,,\n,,\nday,qty,price\n2024-01-01,1,2.5\n2024-01-02,3,4.5\n");
        assertThat(field("Name of field 3")).hasValue("price");
        enter("Last rows to skip", "1");
        field("Type of field 2").selectOption("NUMERIC");
        assertThat(types()).hasText(new String[] {"DATE", "NUMERIC", "FLOAT64"});
        field("Partitioning").selectOption("time");
        field("Clustering column 1").selectOption("qty");

        upload("second.csv", "price,qty,paid\n5.5,6,2024-02-01\n7.5,8,2024-02-02\n");
        assertThat(types()).hasText(new String[] {"FLOAT64", "INT64", "DATE"});
        assertThat(field("Table name")).hasValue("second");
        assertThat(field("Partitioning")).hasValue("none");
        assertLoads("5.5", "6", "2024-02-01", "7.5", "8", "2024-02-02");
        Assertions.assertThat(layoutOf("second")).isEqualTo("CLUSTER BY qty");
    }

    @Test
    void aFieldKeepsItsValuesAndItsPartInTheLayout() {
        upload("orders.csv", "placed,qty,shop,paid\n2024-01-01,1,north,2024-02-02\n");
        assertPreview("2024-01-01", "1", "north", "2024-02-02");
        field("Partitioning").selectOption("time");
        field("Partition field").selectOption("paid");
        field("Clustering column 1").selectOption("shop");
        field("Type of field 4").selectOption("STRING");
        assertThat(field("Partition field").locator(":checked")).hasText("Choose another field");
        field("Type of field 4").selectOption("DATE");
        enter("Name of field 4", "settled");
        enter("Name of field 3", "branch");
        press("Remove field 2");
        assertPreview("2024-01-01", "north", "2024-02-02");
        press("Add field");
        enter("Name of field 4", "note");
        assertThat(field("Partition field")).hasValue("settled");
        assertAccessible("create-table-edited");

        press("Edit as text");
        Locator text = field("Schema as JSON");
        enter("Schema as JSON", text.inputValue().replace("\"branch\"", "\"store\""));
        assertLoads("2024-01-01", "north", "2024-02-02", "null");
        Assertions.assertThat(layoutOf("orders")).isEqualTo("PARTITION BY settled CLUSTER BY store");
    }

    @Test
    void takesAHeaderAboveTextUnlessSwitchedOff() {
        upload("people.csv", "name,city\nAda,London\n");
        assertPreview("Ada", "London");
        assertThat(field("First row is a header")).isChecked();
        enter("Name of field 2", "town");
        field("First row is a header").uncheck();
        assertPreview("name", "city", "Ada", "London");
        assertThat(dialog()).containsText("without your edits");

        upload("towns.csv", "town,land\nLyon,France\n");
        assertThat(field("First row is a header")).isChecked();
        assertThat(dialog()).not().containsText("without your edits");
        assertLoads("Lyon", "France");
    }

    @Test
    void previewsAnAppendAsTheTableTakesIt() {
        given("CREATE TABLE d.stock (code STRING, qty INT64)");
        upload("stock.csv", "amount,spare,code\n1,2,3\n");
        assertThat(preview()).containsText("Cannot add fields (field: amount)");
        enter("Name of field 1", "qty");
        press("Remove field 2");
        assertThat(types()).hasText(new String[] {"INT64", "STRING"});
        assertCreates("3", "1");
    }

    @Test
    void asksBeforeItOverwritesAndAgainIfTheTableHasChanged() {
        given("CREATE TABLE d.old_stock AS SELECT 1 AS n");
        upload("old (stock).csv", "qty\n7\n");
        assertPreview("7");
        dialog().getByText("Advanced options").click();
        field("Write preference").selectOption("Overwrite table");
        dialog().locator("footer .primary").dblclick();
        assertThat(dialog().locator(".question")).containsText("d.old_stock, and deletes its 1 row and its schema");

        given("INSERT d.old_stock VALUES (2)");
        field("I understand").check();
        press("Create table");
        assertThat(dialog().locator(".question")).containsText("deletes its 2 rows");

        expectErrors("htmx:");
        expectErrors("Failed to load resource");
        page.route("**/new-table", Route::abort, new Page.RouteOptions().setTimes(1));
        field("I understand").check();
        press("Create table");
        assertThat(dialog().locator(".refusal")).containsText("did not answer");
        assertLoads("7");
    }

    @Test
    void appendsOnceWhenTheAnswerIsLost() {
        given("CREATE TABLE d.log (n INT64); EXPORT DATA OPTIONS (uri = 'gs://" + project
                + "/*.json', format = 'JSON') AS SELECT 7 AS n");
        field("Create table from").selectOption("Bucket");
        enter("Bucket paths", "gs://" + project + "/*.json");
        enter("Table name", "log");
        dialog().getByText("Advanced options").click();
        field("Write preference").selectOption("Append to table");
        assertPreview("7");

        expectErrors("htmx:");
        expectErrors("Failed to load resource");
        page.route(
                "**/new-table",
                route -> {
                    route.fetch();
                    route.abort();
                },
                new Page.RouteOptions().setTimes(1));
        press("Create table");
        assertThat(dialog().locator(".refusal")).containsText("did not answer");
        assertCreates("7");
    }

    @Test
    void anExternalTableRefusesARenameThatItCannotKeep() {
        given("EXPORT DATA OPTIONS (uri = 'gs://" + project
                + "/*.json', format = 'JSON') AS SELECT 'a' AS one, 'b' AS two");
        field("Create table from").selectOption("Bucket");
        field("Table type").selectOption("external");
        enter("Bucket paths", "gs://" + project + "/*.json");
        enter("Table name", "outside");
        assertThat(field("First row is a header")).hasCount(0);
        enter("Name of field 1", "first");
        assertThat(preview()).containsText("cannot rename");
        press("Remove field 1");
        assertPreview("b");
        submit();
        run("SELECT * FROM d.outside");
        assertThat(cells()).hasText(new String[] {"b"});
    }
}
