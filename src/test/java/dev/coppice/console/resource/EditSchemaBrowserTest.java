package dev.coppice.console.resource;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import dev.coppice.console.InBrowser;
import dev.coppice.console.Links;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.User;
import dev.coppice.resource.TableService;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Edit schema changes only the fields that its user changed. */
class EditSchemaBrowserTest extends InBrowser {

    @BeforeEach
    void openDialog() {
        given("""
                CREATE TABLE d.orders (
                  status STRING(9) DEFAULT 'new' NOT NULL OPTIONS (description = '\\nOne\\r\\ntwo'),
                  id INT64 NOT NULL,
                  address STRUCT<city STRING NOT NULL OPTIONS (description = 'Town\\nor city')>,
                  old STRING)""");
        visit(Links.of(table("orders")));
        press("Edit schema");
        dialog().waitFor();
    }

    private List<Column> columns() {
        return server.get(TableService.class)
                .get(User.ADMIN, table("orders"))
                .schema()
                .columns();
    }

    @Test
    void addingAFieldLeavesTheOthersAlone() {
        List<Column> before = columns();
        press("Add field", "Add field", "Remove new field 1");
        for (String twin : List.of("Status", "address.City")) {
            field("Name of new field 1").fill(twin);
            press("Save");
            assertThat(dialog().getByRole(AriaRole.ALERT))
                    .containsText(twin.replace("address.", "") + " already exists");
        }
        assertAccessible("edit-schema-twin");
        field("Name of new field 1").fill("note");
        press("Edit as text", "Edit as fields");
        field("Description of note").fill("Two\nlines");
        submit();

        Assertions.assertThat(columns()).startsWith(before.toArray(Column[]::new));
        Assertions.assertThat(columns().get(4).description()).isEqualTo("Two\nlines");
    }

    @Test
    void keepsWhatOthersChangedMeanwhile() {
        given("""
                ALTER TABLE d.orders ADD COLUMN theirs INT64;
                ALTER TABLE d.orders DROP COLUMN old;
                ALTER TABLE d.orders ALTER COLUMN status SET DEFAULT 'open';
                ALTER TABLE d.orders ALTER COLUMN id SET OPTIONS (description = 'Theirs')""");
        Column status = columns().get(0);
        field("Mode of status").selectOption("NULLABLE");
        field("Description of id").fill("Mine");
        press("Add field");
        field("Name of new field 1").fill("address.zip");
        press("Save");
        assertThat(dialog().getByRole(AriaRole.ALERT)).containsText("description of id was changed to \"Theirs\"");
        field("I understand").check();
        submit();

        List<Column> after = columns();
        Assertions.assertThat(after).extracting(Column::name).containsExactly("status", "id", "address", "theirs");
        Assertions.assertThat(after.get(0)).isEqualTo(status.withRequired(false));
        Assertions.assertThat(after.get(1).description()).isEqualTo("Mine");
        Assertions.assertThat(after.get(2).fields())
                .extracting(Column::description)
                .containsExactly("Town\nor city", "");
    }
}
