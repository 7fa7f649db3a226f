package dev.coppice.console.past;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.access.Access;
import dev.coppice.catalog.Catalog;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Visitor;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Labelling;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.ErasureService;
import dev.coppice.resource.HistoryService;
import dev.coppice.resource.PolicyService;
import dev.coppice.resource.Restoration;
import dev.coppice.resource.TableService;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.type.ScalarType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HistoryPageTest {
    private static final TableId TABLE = TestWarehouse.DATASET.table("t");

    private final TestWarehouse warehouse = TestWarehouse.fresh();

    @Test
    void wordsEachChange() {
        warehouse.run("""
                CREATE TABLE old (day DATE, a INT64, b STRING) PARTITION BY day;
                INSERT old VALUES ('2020-01-01', 1, 'x'), ('2020-01-01', 2, 'y'), ('2020-01-02', 3, 'z');
                INSERT old VALUES ('2020-01-02', 4, 'w');
                UPDATE old SET day = '2020-01-03' WHERE a = 1;
                DELETE old WHERE a >= 2;
                ALTER TABLE old RENAME COLUMN a TO n;
                ALTER TABLE old DROP COLUMN b;
                ALTER TABLE old ADD COLUMN c STRING(5);
                ALTER TABLE old SET OPTIONS (description = 'Sales');
                ALTER TABLE old RENAME TO t""");

        assertThat(lines(User.ADMIN))
                .containsExactly(
                        "Renamed the table [Name: from old to t]",
                        "Changed the definition [Description: from none to \"Sales\"]",
                        "Changed the definition [Column added: c STRING(5)]",
                        "Changed the definition [Column dropped: b]",
                        "Changed the definition [Column renamed: from a to n]",
                        "Deleted 3 rows [2 partitions removed: 20200101, 20200102]",
                        "Updated 1 row [1 partition added: 20200103]",
                        "Inserted 1 row []",
                        "Inserted 3 rows [2 partitions added: 20200101, 20200102]",
                        "Created the table []");
    }

    @Test
    void countsTheRowsOfAReplacementAndOfARestore() {
        warehouse.run("CREATE TABLE t AS SELECT a FROM UNNEST([1, 2, 3]) AS a");
        warehouse.run("CREATE OR REPLACE TABLE t AS SELECT 'x' AS a");
        HistoryLine replacement = page(null).lines().get(0);
        warehouse.get(HistoryService.class).restore(User.ADMIN, TABLE, replacement.before());

        assertThat(replacement.revision().rows().deletedRows()).isEqualTo(3);
        assertThat(lines(User.ADMIN))
                .startsWith(
                        "Restored an earlier version [Rows: from 1 to 3, Type of a: from STRING to INTEGER]",
                        "Replaced the table [Type of a: from INTEGER to STRING]");
    }

    @Test
    void aPreviewTellsOfRowsThatWouldExpireAgain() {
        try (TestWarehouse own = new TestWarehouse(0)) {
            own.run(
                    "CREATE TABLE t PARTITION BY day OPTIONS (partition_expiration_days = 1) AS SELECT CURRENT_DATE() AS day");
            Instant full = own.table("t").modified();
            own.clock().advance(Duration.ofDays(3));

            Restoration restoration = own.get(HistoryService.class).preview(User.ADMIN, TABLE, full);
            assertThat(restoration.expiredRows()).isOne();
            assertThat(restoration.changesNothing()).isTrue();
            assertThat(own.table("t").files().rows()).isZero();
        }
    }

    @Test
    void partitionsStayAsSecretAsTheirColumnWasThen() {
        User reader = new User("reader", false);
        warehouse.run("CREATE TABLE t PARTITION BY born AS SELECT DATE '1990-02-03' AS born, 1 AS id");
        PolicyService policies = warehouse.get(PolicyService.class);
        policies.change(User.ADMIN, TABLE, policy -> policy.granting(Grant.toUser(Role.DATA_VIEWER, reader.name())));
        assertThat(lines(reader)).last().asString().contains("19900203");

        policies.change(User.ADMIN, TABLE, policy -> policy.withRestrictedColumns(Set.of("born")));
        assertThat(lines(reader)).noneMatch(line -> line.contains("1990"));

        Schema without = Schema.of(List.of(Column.of(1, "id", ScalarType.INT64)));
        warehouse.get(Catalog.class).commit(draft -> draft.replaceTable(Table.of(TABLE, Definition.STORED, without)));
        policies.change(User.ADMIN, TABLE, policy -> policy.withRestrictedColumns(Set.of()));
        assertThat(lines(reader)).noneMatch(line -> line.contains("1990"));
        assertThat(lines(User.ADMIN)).last().asString().contains("19900203");
    }

    @Test
    void pagesReachEveryChangeAndTheOldestVersion() {
        warehouse.run("CREATE TABLE t (a INT64)");
        warehouse.get(ErasureService.class).eraseHistory(User.ADMIN, TABLE);
        int changes = 2 * HistoryPage.SIZE + 3;
        for (int i = 1; i <= changes; i++) {
            Labelling labelling = Labelling.NONE.withDescription("" + i);
            warehouse
                    .get(TableService.class)
                    .update(
                            User.ADMIN,
                            TABLE,
                            table -> table.withOptions(table.options().withLabelling(labelling)));
        }

        HistoryPage first = page(null);
        HistoryPage second = page(first.older());
        HistoryPage third = page(second.older());
        assertThat(Stream.of(first, second, third).flatMap(page -> page.lines().stream()))
                .extracting(line ->
                        line.step().after().table().options().labelling().description())
                .containsExactlyElementsOf(IntStream.range(0, changes)
                        .mapToObj(i -> "" + (changes - i))
                        .toList());
        assertThat(first.newer()).isNull();
        assertThat(first.oldest()).isNull();
        assertThat(third.older()).isNull();
        assertThat(page(third.newer()).lines()).isEqualTo(second.lines());
        assertThat(page(Instant.EPOCH).lines()).hasSize(HistoryPage.SIZE).endsWith(third.oldest());
        assertThat(third.timeline()
                        .at(third.oldest().before())
                        .table()
                        .options()
                        .labelling())
                .isEqualTo(Labelling.NONE);
    }

    private HistoryPage page(Instant from) {
        return HistoryPage.of(warehouse.get(HistoryService.class).timeline(User.ADMIN, TABLE), from);
    }

    private List<String> lines(User user) {
        Visitor visitor =
                new Visitor(new Access(user, warehouse.get(Catalog.class).snapshot()), TestWarehouse.PROJECT);
        return page(null).lines().stream()
                .map(line -> line.headline(warehouse.table("t")) + " " + line.details(visitor))
                .toList();
    }
}
