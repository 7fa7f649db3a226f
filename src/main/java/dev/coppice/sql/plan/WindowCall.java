package dev.coppice.sql.plan;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Applies a call to each row's window, as OVER does. A null frame is the default one. */
public record WindowCall(
        AggregateCall call,
        List<Expr> partitionBy,
        List<SortKey> orderBy,
        @Nullable Frame frame) {

    /** ROWS, or else RANGE. */
    public record Frame(boolean rows, Bound start, Bound end) {}

    /** The offset is a constant, and only PRECEDING and FOLLOWING have one. */
    public record Bound(Edge edge, @Nullable Expr offset) {
        private Bound map(UnaryOperator<Expr> change) {
            return offset == null ? this : new Bound(edge, change.apply(offset));
        }
    }

    public enum Edge {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING
    }

    public WindowCall mapExpressions(UnaryOperator<Expr> change) {
        return new WindowCall(
                call.mapExpressions(change),
                partitionBy.stream().map(change).toList(),
                SortKey.mapAll(orderBy, change),
                frame == null ? null : new Frame(frame.rows, frame.start.map(change), frame.end.map(change)));
    }
}
