package dev.coppice.engine.duckdb;

import dev.coppice.engine.ValueSizes;
import dev.coppice.engine.duckdb.internal.DuckDbTypes;
import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.RenderScope;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.WindowCall;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes {@link Guards}. A call into Java is slow, so only the rows whose values are large are counted there. */
final class GuardSql {
    private static final int LONGEST_SUM = 32;

    static final int CHUNK_ROWS = 2048;
    private static final int SMALL_ELEMENT_BYTES = 256;
    private static final long MOST_UNCOUNTED_BYTES = 32 << 20;

    /** FALSE for all rows alike, which DuckDB cannot know as it plans. */
    private static final String UNFORESEEN = "CASE WHEN random() < 0 THEN NULL ELSE false END";

    private final Guards guards;
    private final RenderScope scope;
    private final ExprSql expressions;
    private final JavaCalls calls;

    private final Set<Expr> underWay = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<Guards.Loop, String> loops = new HashMap<>();
    private final PlanColumn unforeseen = PlanColumn.fresh("", ScalarType.BOOL);

    /**
     * @param atMost quick to work out, and no less than the bytes
     * @param toMeasure the bytes that working out the size itself makes
     */
    private record Size(
            String atMost, String bytes, @Nullable String toMeasure) {
        Size(String atMost, String bytes) {
            this(atMost, bytes, null);
        }

        Size(String bytes) {
            this(bytes, bytes);
        }
    }

    /** An operand of a chain of joins, which each link of the chain copies once more. */
    private record Part(Expr value, int copies) {}

    GuardSql(Guards guards, RenderScope scope, ExprSql expressions, JavaCalls calls) {
        this.guards = guards;
        this.scope = scope;
        this.expressions = expressions;
        this.calls = calls;
        scope.define(unforeseen, UNFORESEEN);
    }

    static boolean isSmall(Type type) {
        return DuckDbTypes.hasFixedSize(type) || type == ScalarType.BIGNUMERIC;
    }

    boolean covers(Expr expr) {
        return guards.on(expr) != null && !underWay.contains(expr) && !expressions.isCheap(expr);
    }

    String sql(Expr expr) {
        Guards.Guard guard = guards.on(expr);
        if (guard instanceof Guards.Making) {
            return making(expr);
        }
        Expr value = ((Expr.Cast) expr).operand();
        if (guard instanceof Guards.Hiding) {
            return after(expressions.sql(unforeseen), value);
        }
        if (guard instanceof Guards.Repeating) {
            return expressions.let(expensive(Stream.of(value)), () -> after(copies(value), value));
        }
        if (guard instanceof Guards.Spreading spreading) {
            return expressions.let(expensive(Stream.of(value)), () -> after(spread(value, spreading), value));
        }
        if (guard instanceof Guards.Starting start) {
            loops.put(start.loop(), scope.freshName());
            return after(count(nameOf(start.loop()), false, "0", start.outer()), value);
        }
        return expressions.let(
                expensive(Stream.of(value)),
                () -> after(
                        guard instanceof Guards.Gathering gathering
                                ? gather(value, gathering)
                                : check(List.of(new Part(value, 1)), new Size(deep(value)), List.of()),
                        value));
    }

    /** Writes a call that catches its arguments' errors. Nothing random may stand in those. */
    String catching(Expr.Call call, Supplier<String> body) {
        return call.contains(node -> guards.on(node) instanceof Guards.Hiding)
                ? expressions.letWithin(call, unforeseen, body)
                : body.get();
    }

    private String copies(Expr value) {
        String bytes = deep(value);
        return afterLengths(
                Stream.of(value), whenOver(smallRowBytes(), bytes, calls.countCopies(scope.freshName(), bytes)));
    }

    private String spread(Expr value, Guards.Spreading spreading) {
        String counts = spreading.windows().stream()
                .map(window -> calls.countSpread(new WindowCopies(window.frame()), deep(value), bucket(window)))
                .collect(Collectors.joining(", ", "coalesce(", ")"));
        return afterLengths(Stream.of(value), counts);
    }

    /** The same for all rows of a partition. To leave a key out only makes partitions seem larger. */
    private String bucket(WindowCall window) {
        return window.partitionBy().stream()
                .filter(key -> key.type() instanceof ScalarType type
                        && type != ScalarType.FLOAT64
                        && type != ScalarType.INTERVAL)
                .filter(key -> !key.contains(
                        node -> node instanceof Expr.Subquery || guards.on(node) != null || Functions.isVolatile(node)))
                .map(key -> ", " + expressions.sql(key))
                .collect(Collectors.joining("", "hash(0", ") % " + WindowCopies.BUCKETS));
    }

    private String making(Expr expr) {
        List<Expr> chain = new ArrayList<>();
        List<Part> parts = new ArrayList<>();
        takeApart(expr, 0, chain, parts);
        List<Expr> operands = parts.stream().map(Part::value).toList();
        List<Expr> varying = operands.stream()
                .filter(each -> !(each instanceof Expr.Literal))
                .toList();
        // DuckDB works out a call on literals as it plans, even one that its guard refuses.
        boolean isLiteralCall = varying.isEmpty() && expr instanceof Expr.Call;
        return expressions.let(isLiteralCall ? operands.subList(0, 1) : expensive(operands.stream()), () -> {
            String check = check(parts, size(expr, parts), varying);
            underWay.addAll(chain);
            String sql = after(check, expr);
            chain.forEach(underWay::remove);
            return sql;
        });
    }

    /** One guard serves a whole chain of joins. */
    private void takeApart(Expr whole, int copies, List<Expr> chain, List<Part> parts) {
        chain.add(whole);
        boolean joins = whole instanceof Expr.Call && GrowthBounds.growthOf(whole) == ValueGrowth.JOINS;
        List<Expr> operands = whole.children();
        for (int i = 0; i < operands.size(); i++) {
            Expr operand = operands.get(i);
            int links =
                    joins && whole.type() instanceof ScalarType ? BoundCall.copiesWhenJoined(i, operands.size()) : 1;
            if (joins
                    && operand instanceof Expr.Call
                    && GrowthBounds.growthOf(operand) == ValueGrowth.JOINS
                    && covers(operand)) {
                takeApart(operand, copies + links, chain, parts);
            } else {
                parts.add(new Part(operand, copies + Math.max(1, links)));
            }
        }
    }

    private List<Expr> expensive(Stream<Expr> values) {
        return values.filter(value -> !expressions.isCheap(value)).toList();
    }

    private Size size(Expr expr, List<Part> parts) {
        List<Expr> operands = expr.children();
        return switch (GrowthBounds.growthOf(expr)) {
            case JOINS -> new Size(sum(parts.stream().map(part -> part.copies + " * " + deep(part.value))));
            case ENCODES -> new Size("2 * " + deep(operands.get(0)));
            case CUTS ->
                new Size(
                        deep(operands.get(0)),
                        GrowthBounds.hasLength(expr)
                                ? "least(" + deep(operands.get(0)) + ", "
                                        + characters(operands.get(operands.size() - 1)) + ")"
                                : deep(operands.get(0)));
            case REPLACES, REPLACES_MATCHES -> replaced((Expr.Call) expr);
            case PADS -> new Size("least(" + number(operands.get(1)) + ", 1e6)");
            case DELIMITS ->
                new Size(deep(operands.get(0)) + " + len(" + expressions.sql(operands.get(0)) + ")::DOUBLE * "
                        + sum(operands.stream().skip(1).map(this::deep)));
            case COUNTS -> counted(operands);
            case SPLITS, SPLITS_INTO_MATCHES -> split((Expr.Call) expr);
            case OTHER -> new Size("2 * " + sum(operands.stream().map(this::deep)));
            case PICKS, COPIES, READS, INFLATES -> new Size(deep(operands.get(0)));
        };
    }

    /** Each match becomes the replacement, in which each backslash may bring the match back. */
    private Size replaced(Expr.Call call) {
        String text = deep(call.argument(0));
        String replacement = deep(call.argument(2));
        String matches = "(" + deep(replacing(call, "x")) + " - " + deep(replacing(call, "")) + ")";
        long references = Functions.is(call, ValueGrowth.REPLACES_MATCHES)
                        && call.argument(2) instanceof Expr.Literal literal
                ? String.valueOf(literal.value()).chars().filter(c -> c == '\\').count()
                : 0;
        return new Size(
                "(1e0 + " + text + ") * (1 + " + replacement + ")",
                (1 + references) + " * " + text + " + " + matches + "::DOUBLE * " + replacement,
                "2 * " + text);
    }

    /** Any character may be a piece, but those of a SPLIT are quick to count. */
    private Size split(Expr.Call call) {
        String text = deep(call.argument(0));
        String atMost = (1 + GrowthBounds.BYTES_PER_PIECE) + " * " + text;
        if (Functions.is(call, ValueGrowth.SPLITS_INTO_MATCHES)) {
            return new Size(atMost);
        }
        String delimiter = call.arguments().size() == 1 ? "','" : expressions.sql(call.argument(1));
        String rest = "CASE WHEN " + delimiter + " = '' THEN 0 ELSE strlen(replace(" + expressions.sql(call.argument(0))
                + ", " + delimiter + ", '')) END";
        return new Size(
                atMost, "coalesce(" + atMost + " - " + GrowthBounds.BYTES_PER_PIECE + " * " + rest + ", 0)", text);
    }

    private static Expr replacing(Expr.Call call, String replacement) {
        return new Expr.Call(
                call.function(),
                List.of(call.argument(0), call.argument(1), Expr.Literal.of(replacement)),
                call.type(),
                call.safe());
    }

    /** A longer series is made in Java. */
    private Size counted(List<Expr> operands) {
        String step = operands.size() == 3 ? "nullif(" + number(operands.get(2)) + ", 0)" : "1";
        return new Size(
                "8 * least((" + number(operands.get(1)) + " - " + number(operands.get(0)) + ") / " + step + ", 1e4)");
    }

    private String characters(Expr count) {
        return GrowthBounds.BYTES_PER_CHARACTER + " * " + number(count);
    }

    private String number(Expr value) {
        return "CAST(" + expressions.sql(value) + " AS DOUBLE)";
    }

    private String check(List<Part> parts, Size size, List<Expr> varying) {
        String count = count(scope.freshName(), false, size.bytes, varying);
        if (size.toMeasure != null) {
            count = "coalesce(" + count(scope.freshName(), false, size.toMeasure, varying) + ", " + count + ")";
        }
        return afterLengths(parts.stream().map(Part::value), whenOver(smallRowBytes(), size.atMost, count));
    }

    /** If every guard had a chunk of such rows, they would together take little. */
    private long smallRowBytes() {
        return Math.min(calls.memoryLimit() / 4, MOST_UNCOUNTED_BYTES) / CHUNK_ROWS / guards.count();
    }

    /** Measuring an array's elements makes an array as long, so its length is checked first. */
    private String afterLengths(Stream<Expr> values, String check) {
        List<Expr> arrays = values.filter(value -> value.type() instanceof ArrayType array && !isSmall(array.element()))
                .toList();
        String lengths = sum(arrays.stream().map(array -> "8 * coalesce(len(" + expressions.sql(array) + "), 0)"));
        return arrays.isEmpty()
                ? check
                : "coalesce(" + whenOver(smallRowBytes(), lengths, count(scope.freshName(), false, lengths, List.of()))
                        + ", " + check + ")";
    }

    private String gather(Expr value, Guards.Gathering gathering) {
        String bytes = deep(value);
        if (gathering.repeats()) {
            String row =
                    sum(Stream.concat(Stream.of("8"), gathering.row().stream().map(this::deep)));
            bytes += " + len(" + expressions.sql(value) + ")::DOUBLE * " + row;
        }
        String count = count(nameOf(gathering.loop()), true, bytes, gathering.row());
        return gathering.repeats() ? count : whenOver(SMALL_ELEMENT_BYTES, bytes, count);
    }

    private String nameOf(Guards.Loop loop) {
        return Objects.requireNonNull(loops.get(loop));
    }

    /** @param varying without these DuckDB might take the count for a constant, and make it once for all rows */
    private String count(String holding, boolean adds, String bytes, List<? extends Expr> varying) {
        Stream<String> others = varying.stream().flatMap(each -> traces(each.type(), expressions.sql(each)));
        return calls.count(holding, adds, bytes, others.toList());
    }

    /** Small values that vary as this one does. */
    private static Stream<String> traces(Type type, String value) {
        if (type instanceof StructType struct) {
            return IntStream.range(0, struct.fields().size())
                    .boxed()
                    .flatMap(i -> traces(struct.typeAt(i), ValueSql.fieldAt(value, i)));
        }
        return Stream.of(isSmall(type) ? value : length(type, value));
    }

    private static String whenOver(long small, String bytes, String count) {
        return "CASE WHEN " + bytes + " > " + small + " THEN " + count + " END";
    }

    /** A count is NULL, unless it fails. */
    private String after(String count, Expr value) {
        return "CASE WHEN " + count + " THEN NULL ELSE " + expressions.sql(value) + " END";
    }

    private String deep(Expr value) {
        if (value instanceof Expr.Literal literal) {
            return ValueSizes.bytes(literal.value()) + "::BIGINT";
        }
        return deep(value.type(), expressions.sql(value));
    }

    private String deep(Type type, String value) {
        if (isSmall(type)) {
            return DuckDbTypes.width(type) + "::BIGINT";
        }
        if (type instanceof StructType struct) {
            return sum(IntStream.range(0, struct.fields().size())
                    .mapToObj(i -> deep(struct.typeAt(i), ValueSql.fieldAt(value, i))));
        }
        String bytes = length(type, value);
        if (type instanceof ArrayType array) {
            bytes += " * " + DuckDbTypes.width(array.element());
            if (!isSmall(array.element())) {
                String element = scope.freshName();
                bytes += " + list_sum(list_transform(" + value + ", lambda " + element + ": "
                        + deep(array.element(), element) + "))::BIGINT";
            }
        }
        return "coalesce(" + bytes + ", 0)";
    }

    private static String length(Type type, String value) {
        return (type instanceof ArrayType ? "len(" : type == ScalarType.BYTES ? "octet_length(" : "strlen(") + value
                + ")";
    }

    /** In pairs, since DuckDB limits how deep an expression is. */
    private static String sum(Stream<String> terms) {
        List<String> all = terms.toList();
        if (all.size() <= 4) {
            return all.isEmpty() ? "0" : all.stream().collect(Collectors.joining(" + ", "(", ")"));
        }
        if (all.size() > LONGEST_SUM) {
            // DuckDB's rules for + take quadratic time.
            return all.stream().collect(Collectors.joining(", ", "list_sum([", "])::BIGINT"));
        }
        int half = all.size() / 2;
        return sum(Stream.of(sum(all.stream().limit(half)), sum(all.stream().skip(half))));
    }
}
