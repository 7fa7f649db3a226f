package dev.coppice.pruning.shortcut;

import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Statistics;
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.function.calendar.CivilTimes;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.DatePart;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How finely grouping keys tell a column's values apart: by these calendar parts, or with none by the values themselves.
 */
record Grain(Scan.Binding binding, Set<DatePart> parts) {
    private static final Pattern DATE_FORMAT = Pattern.compile("([^%]|%[YyFmdbBaAjuQ])*");

    /** One for each column that the keys read, or nothing if they depend on more than stored columns. */
    static Optional<List<Grain>> of(List<Expr> keys, Projected input) {
        Map<PlanColumn, Set<DatePart>> parts = new LinkedHashMap<>();
        Set<PlanColumn> bare = new HashSet<>();
        keys.forEach(key -> collect(key, parts, bare));
        List<Grain> grains = new ArrayList<>();
        parts.forEach((column, used) -> input.bindingOf(column)
                .filter(binding -> Traits.equalMeansSame(column.type()))
                .ifPresent(binding -> grains.add(new Grain(binding, bare.contains(column) ? Set.of() : used))));
        boolean pure = keys.stream().noneMatch(key -> Traits.hasSubquery(key) || Traits.isVolatile(key));
        return pure && grains.size() == parts.size() ? Optional.of(grains) : Optional.empty();
    }

    private static void collect(Expr node, Map<PlanColumn, Set<DatePart>> parts, Set<PlanColumn> bare) {
        if (node instanceof PlanColumn column) {
            parts.putIfAbsent(column, EnumSet.noneOf(DatePart.class));
            bare.add(column);
            return;
        }
        for (Expr child : node.children()) {
            if (child instanceof PlanColumn column
                    && Layout.canPartitionByTime(column.type())
                    && partOf(node).isPresent()) {
                parts.computeIfAbsent(column, key -> EnumSet.noneOf(DatePart.class))
                        .add(partOf(node).get());
            } else {
                collect(child, parts, bare);
            }
        }
    }

    /** The span, in UTC, over which a function of a time stays the same. */
    private static Optional<DatePart> partOf(Expr node) {
        if (!(node instanceof Expr.Call call)) {
            return node instanceof Expr.Cast && node.type() == ScalarType.DATE
                    ? Optional.of(DatePart.DAY)
                    : Optional.empty();
        }
        if (call.arguments().size() != 2) {
            return Functions.is(call, Transform.CONVERT_TIME)
                            && call.type() == ScalarType.DATE
                            && call.arguments().size() == 1
                    ? Optional.of(DatePart.DAY)
                    : Optional.empty();
        }
        if (Functions.is(call, Transform.FORMAT_TIME)
                && call.argument(0) instanceof Literal format
                && format.value() instanceof String text) {
            return DATE_FORMAT.matcher(text).matches() ? Optional.of(DatePart.DAY) : Optional.empty();
        }
        if (!(call.argument(1) instanceof Literal keyword) || !(keyword.value() instanceof String name)) {
            return Optional.empty();
        }
        if (Functions.is(call, Transform.TRUNCATE_TO_PART)) {
            return Optional.of(DatePart.valueOf(name));
        }
        return Functions.is(call, Transform.EXTRACT_PART) ? extracted(DatePart.valueOf(name)) : Optional.empty();
    }

    /** A week's number also changes with the year. */
    private static Optional<DatePart> extracted(DatePart part) {
        return switch (part) {
            case TIME, DATETIME -> Optional.empty();
            case DATE, DAYOFWEEK, DAYOFYEAR -> Optional.of(DatePart.DAY);
            default -> Optional.of(part.isWeek() ? DatePart.DAY : part);
        };
    }

    /** Whether the keys cannot tell any two of the rows apart by this column. */
    boolean isUniform(Statistics run) {
        ColumnBounds bounds = run.bounds(binding.source());
        if (!bounds.mayHaveValue()) {
            return true;
        }
        return !bounds.mayHaveNull()
                && bounds.min() != null
                && bounds.max() != null
                && group(bounds.min()).equals(group(bounds.max()));
    }

    /** A value for which the keys are what they are for a uniform run's rows. */
    @Nullable
    Object sample(Statistics run) {
        ColumnBounds bounds = run.bounds(binding.source());
        return bounds.mayHaveValue() ? bounds.min() : null;
    }

    /** Equal for values that the keys cannot tell apart. */
    Object group(Object value) {
        return parts.isEmpty()
                ? value
                : parts.stream()
                        .map(part -> CivilTimes.truncate(CivilTimes.of(value), part))
                        .toList();
    }
}
