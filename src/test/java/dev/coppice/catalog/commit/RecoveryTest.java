package dev.coppice.catalog.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.type.ScalarType;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RecoveryTest {
    private static final TableId TABLE = new DatasetId("my-project", "d").table("t");
    private static final Column A = Column.of(1, "a", ScalarType.INT64);
    private static final Column B = Column.of(2, "b", ScalarType.INT64);

    private Snapshot snapshot = Snapshot.EMPTY.implyingProjects(true);
    private Instant now = Instant.EPOCH;

    static Stream<UnaryOperator<Schema>> loosenings() {
        return Stream.of(
                schema -> schema.replacing(schema.column(1).withRequired(false)),
                schema -> schema.dropping(schema.column(1)),
                schema -> schema.replacing(schema.column(2).withFields(List.of(A, B))));
    }

    @ParameterizedTest
    @MethodSource("loosenings")
    void rowsThatWereWrittenForALooserSchemaDoNotJoinARestoredOne(UnaryOperator<Schema> loosen) {
        Column struct = Column.of(2, "s", Column.rowType(List.of(A)));
        commit(draft -> {
            draft.createDataset(Dataset.of(TABLE.datasetId()), User.ADMIN);
            draft.createTable(Table.of(TABLE, Definition.STORED, Schema.of(List.of(A.withRequired(true), struct))));
        });
        Instant moment = now;
        Table strict = snapshot.table(TABLE);
        commit(new UpdateMetadata(strict, strict.withSchema(loosen.apply(strict.schema()))));
        List<DataFile> files = List.of(new DataFile("f", new PartitionId(0), 1, 1, 1, now, List.of()));
        AppendFiles underWay = new AppendFiles(snapshot.table(TABLE), files);
        commit(draft -> new Recovery(draft).restore(TABLE, moment));

        assertThatThrownBy(() -> commit(underWay)).isInstanceOf(CommitConflictException.class);
        commit(new AppendFiles(strict, files));
    }

    @Test
    void aRestrictionReachesAColumnThatWasRenamedAndRetypedBeforeARestore() {
        commit(draft -> {
            draft.createDataset(Dataset.of(TABLE.datasetId()), User.ADMIN);
            draft.createTable(Table.of(TABLE, Definition.STORED, Schema.of(List.of(A, B))));
        });
        Instant first = now;
        Table old = snapshot.table(TABLE);
        Schema changed = old.schema().replacing(Column.of(1, "renamed", ScalarType.NUMERIC));
        commit(new RewriteTable(old, Table.of(TABLE, Definition.STORED, changed).asOf(old.version(), first)));
        Instant second = now;
        commit(draft -> new Recovery(draft).restore(TABLE, first));
        commit(draft -> draft.updatePolicy(TABLE, policy -> policy.withRestrictedColumns(Set.of("a"))));

        assertThat(snapshot.timeline(TABLE, now).at(second).restrictedColumns())
                .contains("renamed")
                .doesNotContain("b");
    }

    private void commit(Consumer<Draft> change) {
        now = now.plusSeconds(1);
        Draft draft = new Draft(snapshot, now);
        change.accept(draft);
        snapshot = draft.finish();
    }
}
