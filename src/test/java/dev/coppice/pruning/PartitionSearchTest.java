package dev.coppice.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Granularity;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.ScalarType;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PartitionSearchTest {

    @Test
    void findsOneOfTenThousandPartitionsWithoutAFooter() {
        Column day = Column.of(1, "day", ScalarType.DATE);
        List<DataFile> files = IntStream.range(0, 10_000)
                .mapToObj(i -> new DataFile("f" + i, new PartitionId(i), 1, 1, 8, Instant.EPOCH, List.of()))
                .toList();
        Table table = Table.of(new TableId("p", "d", "t"), Definition.STORED, Schema.of(List.of(day)))
                .withLayout(new Layout(new Partitioning.ByTime(1, Granularity.DAY), List.of()))
                .withFiles(TableFiles.of(files));
        Scan scan = Scan.of(table, List.of(day));
        Expr filter =
                Operator.EQUAL.test(scan.columns().get(0), new Literal(ScalarType.DATE, LocalDate.ofEpochDay(7_777)));

        QueryPruning pruning = Pruner.prune(new Scan(table, scan.bindings(), List.of(filter)), file -> {
            throw new AssertionError("Partitions are judged by their ids alone");
        });

        assertThat(pruning.scans().get(0).partitions())
                .extracting(Partition::id)
                .containsExactly(new PartitionId(7_777));
    }
}
