package dev.coppice.access;

import static dev.coppice.testing.TestWarehouse.DATASET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.id.TableId;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.SchemaJson;
import dev.coppice.metadata.User;
import dev.coppice.resource.SchemaEdit;
import dev.coppice.resource.TableService;
import dev.coppice.testing.TestWarehouse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** A policy tag restricts its column, and stays until someone who may removes it. */
class PolicyTagsTest {
    private static final TableId STAFF = DATASET.table("staff");
    private static final String PII = ", 'policyTags': {'names': ['pii']}";
    private static final String CLEARED = ", 'policyTags': {'names': []}";

    private final Team team = new Team();
    private final User editor = team.jobUser("editor");

    PolicyTagsTest() {
        team.warehouse.run("CREATE TABLE staff AS SELECT 'ada' AS name, 7 AS pay, STRUCT(1 AS zip) AS home");
        team.grant(editor, Role.DATA_EDITOR, DATASET);
        patch(User.ADMIN, PII, PII);
    }

    @Test
    void onlyAFineGrainedReaderReadsIt() {
        assertThat(team.run(editor, "SELECT name FROM staff").lines()).containsExactly("ada");
        team.assertDenied(editor, "SELECT pay FROM staff");
        team.assertDenied(editor, "SELECT name FROM staff WHERE home.zip = 1");
        team.assertDenied(editor, "CREATE TABLE mine COPY staff");
        team.grant(editor, Role.FINE_GRAINED_READER, STAFF);
        assertThat(team.run(editor, "SELECT pay, home.zip FROM staff").lines()).containsExactly("7 | 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALTER TABLE staff RENAME COLUMN pay TO wage                            | SELECT wage FROM staff
            ALTER TABLE staff RENAME TO team                                       | SELECT pay FROM team
            ALTER TABLE staff ALTER COLUMN pay SET DATA TYPE NUMERIC               | SELECT pay FROM staff
            ALTER TABLE staff ALTER COLUMN home SET DATA TYPE STRUCT<zip NUMERIC>  | SELECT home FROM staff
            CREATE TABLE other COPY staff                                          | SELECT pay FROM other
            CREATE SNAPSHOT TABLE other CLONE staff                                | SELECT home FROM other
            CREATE VIEW other AS SELECT pay FROM staff                             | SELECT * FROM other
            """)
    void itSurvives(String change, String read) {
        team.warehouse.run(change);
        team.assertDenied(editor, read);
    }

    @Test
    void removingOneTakesAnEmptyListAndTheRightToShare() {
        patch(editor, "", "");
        Team.assertDenied(() -> patch(editor, CLEARED, PII));
        Team.assertDenied(() -> patch(editor, PII, CLEARED));
        team.assertDenied(editor, "SELECT pay FROM staff");
        team.grant(editor, Role.DATA_OWNER, STAFF);
        patch(editor, CLEARED, "");
        assertThat(team.run(editor, "SELECT pay FROM staff").lines()).containsExactly("7");
        team.assertDenied(editor, "SELECT home FROM staff");
        team.change(STAFF, policy -> policy.revoking(grant -> true));
        Team.assertDenied(() -> patch(editor, PII, ""));
    }

    @Test
    void itGoesWithTheRowsThatAreOverwritten() {
        int tagged = team.warehouse
                .table("staff")
                .schema()
                .column("pay")
                .orElseThrow()
                .id();
        team.warehouse.run(
                editor,
                TestWarehouse.request("SELECT 8 AS pay")
                        .withDestination(Destination.of(STAFF, WriteMode.WRITE_TRUNCATE)));
        assertThat(team.run(editor, "SELECT pay FROM staff").lines()).containsExactly("8");
        // Whoever still has the old version finds a column that went while it was restricted.
        assertThat(team.warehouse.table("staff").schema().has(tagged)).isFalse();
    }

    @Test
    void aViewHasNone() {
        team.warehouse.run("ALTER TABLE staff RENAME TO base; CREATE VIEW staff AS SELECT * FROM base");
        assertThatThrownBy(() -> patch(User.ADMIN, PII, "")).hasMessageContaining("cannot have policy tags");
    }

    private void patch(User user, String ofPay, String ofZip) {
        String fields = """
                [{'name': 'name', 'type': 'STRING'}, {'name': 'pay', 'type': 'INTEGER'%s},
                 {'name': 'home', 'type': 'RECORD', 'fields': [{'name': 'zip', 'type': 'INTEGER'%s}]}]""".formatted(ofPay, ofZip).replace('\'', '"');
        team.warehouse
                .get(TableService.class)
                .update(
                        user,
                        STAFF,
                        table -> table.withSchema(SchemaEdit.apply(
                                table, SchemaJson.read(JsonMapper.shared().readTree(fields)))));
    }
}
