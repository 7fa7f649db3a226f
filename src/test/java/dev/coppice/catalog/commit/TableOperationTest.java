package dev.coppice.catalog.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.commit.RewriteFiles.RewriteGroup;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Granularity;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.User;
import dev.coppice.type.ScalarType;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.aggregator.ArgumentsAccessor;
import org.junit.jupiter.params.provider.CsvSource;

/** Two writers read one version, with the files a and b. The first commits its file 1, and then the second its file 2. */
class TableOperationTest {
    private static final DatasetId DATASET = new DatasetId("some-project", "d");
    private static final TableId TABLE = DATASET.table("t");
    private static final Partitioning DAILY = new Partitioning.ByTime(1, Granularity.DAY);
    private static final Column DAY = Column.of(0, "day", ScalarType.DATE);
    private static final List<String> KINDS =
            List.of("append", "overwrite", "replace", "rewrite", "rewriteTable", "metadata", "schema");

    private final Draft draft = new Draft(Snapshot.EMPTY, Instant.EPOCH);

    @BeforeEach
    void createTable() {
        draft.createProject(DATASET.projectId(), "Some project");
        draft.createDataset(Dataset.of(DATASET), User.ADMIN);
        draft.createTable(newTable().withFiles(TableFiles.of(files("a", "b"))));
    }

    /** A row is the first writer, a column the second, and a cell the files that are left, or X for a conflict. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # first      | append | overwrite | replace | rewrite | rewriteTable | metadata | schema
            append       | ab12   | b12       | 2       | 2b1     | X            | ab1      | ab1
            overwrite    | b12    | X         | 2       | b1      | X            | b1       | b1
            overwriteB   | a12    | 12        | 2       | 21      | X            | a1       | a1
            replace      | 12     | X         | 2       | 1       | X            | 1        | 1
            rewrite      | 1b2    | b2        | 2       | 1b      | 2            | 1b       | 1b
            rewriteTable | 12     | X         | 2       | 1       | X            | X        | 1
            metadata     | ab2    | b2        | 2       | 2b      | X            | X        | ab
            schema       | ab2    | b2        | 2       | ab      | X            | X        | X
            repartition  | X      | X         | X       | 1       | X            | X        | X
            recreate     | X      | X         | X       | ab      | X            | X        | X
            """)
    void eachOperationMeetsEachOther(ArgumentsAccessor row) {
        Table base = latest();
        if (row.getString(0).equals("recreate")) {
            draft.replaceTable(newTable().withFiles(base.files()));
        } else {
            draft.apply(operation(row.getString(0), base, "1"));
        }

        assertThat(KINDS.stream()
                        .map(kind -> outcome(operation(kind, base, "2")))
                        .toList())
                .isEqualTo(row.toList().subList(1, row.size()));
    }

    @Test
    void onlyRewritingFilesKeepsTheVersion() {
        for (String kind : KINDS) {
            Table base = latest();
            draft.apply(operation(kind, base, kind));
            assertThat(latest().version()).as(kind).isEqualTo(base.version() + (kind.equals("rewrite") ? 0 : 1));
        }
    }

    @Test
    void onlyRewritingFilesOverlooksThatTheTableIsGone() {
        Table base = latest();
        draft.dropTable(TABLE);

        draft.apply(operation("rewrite", base, "2"));
        assertThatThrownBy(() -> draft.apply(operation("append", base, "2"))).hasMessageStartingWith("Not found");
    }

    @Test
    void writersThatAddTheSameColumnBothSucceed() {
        TableOperation addColumn = operation("schema", latest(), "1");
        draft.apply(addColumn);
        draft.apply(addColumn);

        assertThat(latest().schema().columns()).extracting(Column::name).containsExactly("day", "c1");
    }

    @Test
    void aWriterThatMeantToCreateTheTableJoinsOnlyOneThatIsAlike() {
        assertThat(outcome(new AppendFiles(newTable(), files("2")))).isEqualTo("ab2");
        assertThat(outcome(new AppendFiles(newTable().withSchema(widened("2")), files("2"))))
                .isEqualTo("X");
        assertThat(outcome(new AppendFiles(newTable().withLayout(Layout.PLAIN), files("2"))))
                .isEqualTo("X");
    }

    @Test
    void newFilesConflictWithTheLossOfAColumnThatTheyHold() {
        draft.apply(operation("schema", latest(), "1"));
        Table base = latest();
        TableOperation overwrite = new ReplacePartitions(base, null, files("2"));
        Column day = base.schema().columns().get(0);
        Column written = base.schema().columns().get(1);
        Column other = Column.of(3, "other", ScalarType.INT64);

        draft.apply(new UpdateSchema(latest(), new Schema(List.of(day, written, other), 3), base.layout()));
        assertThat(outcome(overwrite)).isEqualTo("2");
        draft.apply(new UpdateSchema(latest(), new Schema(List.of(day, other), 3), base.layout()));
        assertThat(outcome(overwrite)).isEqualTo("X");
        assertThat(Stream.of("append", "overwrite", "replace").map(kind -> outcome(operation(kind, base, "2"))))
                .containsOnly("X");
    }

    private String outcome(TableOperation second) {
        Draft next = new Draft(draft.snapshot(), Instant.EPOCH);
        try {
            next.apply(second);
        } catch (CommitConflictException conflict) {
            return "X";
        }
        return next.snapshot().table(TABLE).files().stream().map(DataFile::path).collect(Collectors.joining());
    }

    private static TableOperation operation(String kind, Table base, String writer) {
        List<DataFile> added = files(writer);
        Table rewritten = base.withFiles(TableFiles.of(added));
        return switch (kind) {
            case "append" -> new AppendFiles(base, added);
            case "overwrite" -> new OverwriteFiles(base, files("a"), added);
            case "overwriteB" -> new OverwriteFiles(base, files("b"), added);
            case "replace" -> new ReplacePartitions(base, DAILY.partitionOf(0L), added);
            case "rewrite" -> new RewriteFiles(base, List.of(new RewriteGroup(files("a"), added)));
            case "rewriteTable" -> new RewriteTable(base, rewritten.withLayout(new Layout(DAILY, List.of(1))));
            case "repartition" -> new RewriteTable(base, rewritten.withLayout(Layout.PLAIN));
            case "metadata" ->
                new UpdateMetadata(base, base.withOptions(base.options().withRequirePartitionFilter(true)));
            case "schema" -> new UpdateSchema(base, widened(writer), base.layout());
            default -> throw new IllegalArgumentException(kind);
        };
    }

    private Table latest() {
        return draft.snapshot().table(TABLE);
    }

    private static Table newTable() {
        return Table.of(TABLE, Definition.STORED, Schema.of(List.of(DAY))).withLayout(new Layout(DAILY, List.of()));
    }

    private static Schema widened(String writer) {
        return Schema.of(List.of(DAY, Column.of(0, "c" + writer, ScalarType.INT64)));
    }

    private static List<DataFile> files(String... paths) {
        return Stream.of(paths)
                .map(path -> new DataFile(path, DAILY.partitionOf(0L), 1, 1, 1, Instant.EPOCH, List.of()))
                .toList();
    }
}
