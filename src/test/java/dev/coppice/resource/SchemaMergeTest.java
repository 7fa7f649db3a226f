package dev.coppice.resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchemaMergeTest {
    private static final Column A = Column.of(0, "a", ScalarType.STRING).withRequired(true);
    private static final Column B = Column.of(0, "b", ScalarType.STRING);
    private static final Column C = Column.of(0, "c", ScalarType.INT64);

    private final List<String> conflicts = new ArrayList<>();
    private final SchemaMerge merge = new SchemaMerge((words, now) -> conflicts.add(words + ": " + now));

    private static Schema of(Column... columns) {
        return Schema.of(List.of(columns));
    }

    private static Schema nested(Column... fields) {
        return of(Column.of(0, "r", ScalarType.STRING).withFields(of(fields).columns()));
    }

    @Test
    void keepsBothSidesChanges() {
        assertThat(merge.apply(nested(A), nested(A.withDescription("Mine"), C), nested(A.withRequired(false), B)))
                .isEqualTo(nested(A.withDescription("Mine").withRequired(false), B, C));
        assertThat(conflicts).isEmpty();
    }

    @Test
    void reportsAPartThatBothChangedInDifferentWays() {
        merge.apply(
                nested(A, B),
                nested(A.withDescription("Mine"), B.withDescription("Same")),
                nested(A.withDescription("Theirs"), B.withDescription("Same")));
        assertThat(conflicts).containsExactly("description of r.a: Theirs");
    }

    @Test
    void anEditThatIsMadeTwiceChangesNothingMore() {
        Schema edited = nested(A.withDescription("Mine"), C);
        assertThat(merge.apply(nested(A), edited, edited)).isEqualTo(edited);
        assertThat(merge.apply(of(A), of(A, B), of(A, C, B))).isEqualTo(of(A, C, B));
        assertThat(conflicts).isEmpty();
    }

    @Test
    void refusesWhatCannotBeCarriedOver() {
        assertThatThrownBy(() -> merge.apply(of(A), of(A, B.withName("A")), of(A)))
                .hasMessageContaining("already exists");
        assertThatThrownBy(() -> merge.apply(of(A), of(A, B.withName("B")), of(A, B)))
                .hasMessageContaining("added meanwhile");
        assertThatThrownBy(() -> merge.apply(of(A, B), of(A, B.withDescription("Mine")), of(A)))
                .hasMessageContaining("dropped or renamed");
    }

    @Test
    void keepsTheOrderOfAnEdit() {
        assertThat(merge.apply(of(A, B), of(C, B), of(A, B)).columns())
                .extracting(Column::name)
                .containsExactly("c", "b");
    }
}
