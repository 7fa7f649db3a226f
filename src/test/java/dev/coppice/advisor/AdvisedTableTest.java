package dev.coppice.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.access.Access;
import dev.coppice.catalog.Catalog;
import dev.coppice.metadata.Granularity;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AdvisedTableTest {
    private final TestWarehouse warehouse = TestWarehouse.fresh();

    private String sql(LayoutSpec layout, User user) {
        Table table = warehouse.table("t");
        Access access = new Access(user, warehouse.get(Catalog.class).snapshot());
        return new AdvisedTable(table, layout.resolve(table.schema()), access).sql();
    }

    private void assertCopies(LayoutSpec layout, String name) {
        warehouse.run(sql(layout, User.ADMIN));
        Table source = warehouse.table("t");
        Table copy = warehouse.table(name);
        assertThat(copy.schema()).isEqualTo(source.schema());
        assertThat(copy.options()).isEqualTo(source.options());
        assertThat(copy.layout()).isEqualTo(layout.resolve(copy.schema()));
        assertThat(copy.files().rows()).isEqualTo(source.files().rows());
    }

    @Test
    void keepsAllThatTheTableDeclares() {
        warehouse.run("""
                CREATE TABLE t (t DATE, `a b` STRING(5) DEFAULT 'x' NOT NULL OPTIONS (description = 'One\\ntwo'),
                  s STRUCT<n NUMERIC(5, 2) NOT NULL>, tags ARRAY<STRING>, PRIMARY KEY (`a b`) NOT ENFORCED)
                PARTITION BY t
                OPTIONS (require_partition_filter = TRUE, description = 'Sales', labels = [('a', 'b')], partition_expiration_days = 90000);
                INSERT t (t, s) VALUES ('2024-01-01', STRUCT(NUMERIC '1')), (NULL, NULL), ('1900-01-01', NULL)""");
        LayoutSpec layout = LayoutSpec.byTime("t", Granularity.DAY).clusteredBy(List.of("a b"));
        assertCopies(layout, "t_advised");
        assertCopies(layout, "t_advised_2");
    }

    @Test
    void keepsIngestionTimes() {
        warehouse.run("""
                CREATE TABLE t (a INT64) PARTITION BY _PARTITIONDATE OPTIONS (require_partition_filter = TRUE);
                INSERT t (_PARTITIONTIME, a) VALUES ('2020-01-01', 1), ('2020-01-02', 2)""");
        assertCopies(LayoutSpec.byTime("", Granularity.DAY).clusteredBy(List.of("a")), "t_advised");
        assertThat(warehouse
                        .run("SELECT a FROM t_advised WHERE _PARTITIONDATE = '2020-01-02'")
                        .rows())
                .containsExactly(List.of(2L));
    }

    @Test
    void takesNoExpirationFromTheDataset() {
        warehouse.run("""
                CREATE TABLE t AS SELECT DATE '2001-01-01' AS day;
                ALTER SCHEMA d SET OPTIONS (default_partition_expiration_days = 1, default_table_expiration_days = 1)""");
        assertCopies(LayoutSpec.byTime("day", Granularity.MONTH), "t_advised");
        assertCopies(LayoutSpec.PLAIN.clusteredBy(List.of("day")), "t_advised_2");
    }

    @Test
    void saysWhatBecomesOfRestrictedColumns() {
        warehouse.run("CREATE TABLE t AS SELECT 1 AS a, 2 AS pay");
        warehouse
                .get(PolicyService.class)
                .change(User.ADMIN, warehouse.table("t").id(), policy -> policy.withRestrictedColumns(Set.of("pay")));
        LayoutSpec layout = LayoutSpec.PLAIN.clusteredBy(List.of("a"));
        assertThat(sql(layout, User.ADMIN)).startsWith("-- The new table does not restrict pay.");

        String analysts = sql(layout, new User("analyst", false));
        assertThat(analysts).startsWith("-- Restricted, and so left out: pay.");
        warehouse.run(analysts);
        assertThat(warehouse.table("t_advised").schema().columns()).hasSize(1);
    }
}
