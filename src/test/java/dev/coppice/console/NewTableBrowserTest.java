package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.FilePayload;
import dev.coppice.common.id.DatasetId;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.TableService;
import java.nio.charset.StandardCharsets;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** The Create table dialog. */
class NewTableBrowserTest extends InBrowser {

    private void openDialog() {
        visit(Links.of(project.dataset("d")));
        press("Create table");
    }

    private void upload(String name, String content) {
        dialog().locator("[type=file]")
                .setInputFiles(new FilePayload(name, "text/csv", content.getBytes(StandardCharsets.UTF_8)));
    }

    private Locator preview() {
        return dialog().locator("#file-preview");
    }

    /** Waits until the dialog has caught up with what was changed in it. */
    private void settle() {
        page.keyboard().press("Tab");
        assertThat(dialog().locator(".htmx-request")).hasCount(0);
    }

    private String layoutOf(String name) {
        Table table = server.get(TableService.class).get(User.ADMIN, table(name));
        return table.layout().sql(table.schema());
    }

    @Test
    void previewsAnUploadAndLoadsItWithACorrectedSchemaAndALayout() {
        openDialog();
        assertAccessible("create-table");
        upload("shop sales.csv", "sold;shop;code\n2020-01-01 10:00:00;north;1\n2020-02-02 11:00:00;south;2\n");
        assertThat(preview().locator("th small")).containsText(new String[] {"TIMESTAMP", "STRING", "INT64"});
        assertThat(field("Table name")).hasValue("shop_sales");

        field("Type of field 3").selectOption("STRING");
        assertThat(preview().locator("th small").last()).hasText("STRING");
        field("Name of field 2").fill("branch");
        settle();
        field("Partitioning").selectOption("By a date or time field");
        field("One partition for each").selectOption("Month");
        field("Clustering column 1").selectOption("branch");
        assertAccessible("create-table-preview");
        submit();
        assertThat(page.locator(".toast")).containsText("Wrote 2 rows to shop_sales.");
        Assertions.assertThat(layoutOf("shop_sales"))
                .isEqualTo("PARTITION BY TIMESTAMP_TRUNC(sold, MONTH) CLUSTER BY branch");

        assertThat(panel().locator("tbody tr").last()).containsText("STRING");
    }

    @Test
    void namesAFaultInTheFileAndTakesTheOptionThatMendsIt() {
        openDialog();
        upload("days.csv", "day,n\n01/02/2018,1\n03/04/2018,2\n");
        assertThat(preview()).containsText("date_format");
        dialog().getByText("Advanced options").click();
        field("Date format").fill("DD/MM/YYYY");
        settle();
        assertThat(preview().locator("td").first()).hasText("2018-02-01");
        assertAccessible("create-table-options");
        submit();
        assertThat(node("days")).isVisible();
    }

    @Test
    void namesRowsOfUnitsAndTotalsAndLeavesThemOut() {
        openDialog();
        upload("weights.csv", "item,weight\n,kg\na,1\nb,2\nTotal,3\n");
        assertThat(preview()).containsText("skip_rows_after_header");
        field("Rows of units to skip").fill("1");
        settle();
        assertThat(preview()).containsText("line 5 looks like a row of totals");
        field("Last rows to skip").fill("1");
        settle();
        submit();
        assertThat(page.locator(".toast")).containsText("Wrote 2 rows to weights.");
    }

    @Test
    void keepsTheFormAndTheUploadWhenTheLoadFails() {
        given("CREATE TABLE d.taken AS SELECT 1 AS n");
        openDialog();
        upload("taken.csv", "n\n2\n");
        assertThat(preview().locator("td")).hasText("2");
        press("Create table");
        assertThat(dialog().locator(".refusal")).containsText("Already Exists");
        dialog().getByText("Advanced options").click();
        field("Write preference").selectOption("Append to table");
        submit();
        link("Preview").click();
        assertThat(cells()).hasText(new String[] {"1", "2"});
    }

    @Test
    void createsAnEmptyTablePartitionedByRange() {
        openDialog();
        field("Create table from").selectOption("Empty table");
        settle();
        field("Table name").fill("orders");
        field("Name of field 1").fill("customer");
        field("Type of field 1").selectOption("INTEGER");
        settle();
        field("Partitioning").selectOption("By an integer field");
        field("Start").fill("0");
        field("End").fill("100");
        field("Interval").fill("10");
        submit();
        assertThat(node("orders")).hasAttribute("data-icon", "partitioned");
        Assertions.assertThat(layoutOf("orders"))
                .isEqualTo("PARTITION BY RANGE_BUCKET(customer, GENERATE_ARRAY(0, 100, 10))");
    }

    /** The dialog does not list it, and would choose a dataset that others can read. */
    @Test
    void isNotOfferedInAnAnonymousDataset() {
        DatasetId anonymous = User.ADMIN.anonymousDataset(project);
        given("CREATE TABLE " + anonymous.dataset() + ".mine (n INT64)");
        visit(Links.of(anonymous));
        assertThat(node("mine")).isVisible();
        assertThat(page.locator("[hx-get^='/new-table'][hx-get*='" + anonymous.dataset() + "']"))
                .hasCount(0);
    }

    @Test
    void createsAnExternalTableOverABucket() {
        given("EXPORT DATA OPTIONS (uri = 'gs://" + project
                + "/part-*.parquet', format = 'PARQUET') AS SELECT BIGNUMERIC '42.0000000001' AS answer");
        openDialog();
        field("Create table from").selectOption("Bucket");
        field("Table type").selectOption("external");
        field("Bucket paths").fill("gs://" + project + "/part-*.parquet");
        field("Table name").fill("outside");
        assertThat(preview().locator("td")).hasText("42.0000000001");
        assertThat(field("Partitioning")).hasCount(0);
        submit();
        assertThat(node("outside")).hasAttribute("data-icon", "external");
        run("SELECT answer FROM d.outside");
        assertThat(cells()).hasText(new String[] {"42.0000000001"});
    }
}
