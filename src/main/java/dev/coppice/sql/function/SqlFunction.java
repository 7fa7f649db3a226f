package dev.coppice.sql.function;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A function is a built-in one or an operator, with its overloads and its {@link Property properties}. It is filled in
 * while its {@link Family} is declared, and never changes after.
 */
public final class SqlFunction {

    public enum Kind {
        SCALAR,
        /** It may also have OVER, unless it is {@link Trait#NO_OVER}. */
        AGGREGATE,
        /** It must have OVER. */
        ANALYTIC
    }

    /** A trait is a property that a function simply has or lacks. */
    public enum Trait implements Property {
        /** Two calls may differ, so it is neither folded nor cached. */
        VOLATILE,
        ALLOWS_DISTINCT,
        /** IGNORE NULLS and RESPECT NULLS. */
        ALLOWS_NULL_HANDLING,
        /** ORDER BY and LIMIT among the arguments. */
        ALLOWS_ORDER_AND_LIMIT,
        NO_OVER,
        REQUIRES_WINDOW_ORDER,
        NO_WINDOW_ORDER,
        NO_WINDOW_FRAME,
        /** It may be written with no parentheses, as CURRENT_DATE may. */
        BARE,
        /** Its last two parameters, a count and a date part, are written as one {@code INTERVAL n part}. */
        TAKES_INTERVAL_PARTS,
        /** No arguments make it fail, so it may be computed for rows that would not have reached it. */
        NEVER_FAILS,
        /** It catches the errors of its first argument, which therefore cannot be worked out beforehand. */
        CATCHES_ERRORS,
        /** It is NULL wherever an argument is. */
        STRICT,
        /** It never compares its arguments, so an engine may hold them in a form that has no order. */
        NEVER_COMPARES,
        /** Its result is no further from zero than its furthest argument. */
        KEEPS_MAGNITUDE,
        /** It reads a value from text, and fails on text of another form. */
        PARSES_TEXT,
        /** The order of rows makes no difference to it, but for rounding and the choice among equal values. */
        ORDER_INSENSITIVE,
        /** It gives each row the value of the row at a fixed distance, so no value is repeated. */
        SHIFTS_ROWS,
        /** It aggregates NULLs too, unless told to ignore them. */
        RESPECTS_NULLS,
        /** It passes over the rows whose second argument is NULL, rather than their first. */
        KEYED_BY_SECOND_ARGUMENT
    }

    /** A call whose overload is chosen, with its arguments coerced and in the order of the parameters. */
    public record Resolved(List<Expr> arguments, Type type) {}

    private final String name;
    private final Kind kind;
    private final List<Overload<?>> overloads;
    private final List<String> aliases = new ArrayList<>();
    private final Set<Property> properties = new LinkedHashSet<>();
    private String label;

    SqlFunction(String name, Kind kind, List<Overload<?>> overloads) {
        this.name = name;
        this.kind = kind;
        this.overloads = new ArrayList<>(overloads);
        this.label =
                (kind == Kind.SCALAR ? "" : kind == Kind.AGGREGATE ? "aggregate " : "analytic ") + "function " + name;
    }

    public SqlFunction alias(String other) {
        aliases.add(other);
        return this;
    }

    public SqlFunction with(Property... more) {
        properties.addAll(List.of(more));
        return this;
    }

    /** What errors call it, such as "operator +". */
    public SqlFunction labelled(String text) {
        label = text;
        return this;
    }

    /** Takes in the overloads and properties that another family declared under the same name. */
    public void absorb(SqlFunction other) {
        overloads.addAll(other.overloads);
        properties.addAll(other.properties);
    }

    /** In upper case. The name of an operator, or of a function that only the analyzer calls, starts with "$". */
    public String name() {
        return name;
    }

    public String label() {
        return label;
    }

    public Kind kind() {
        return kind;
    }

    public List<String> aliases() {
        return List.copyOf(aliases);
    }

    public boolean is(Property property) {
        return properties.contains(property);
    }

    /** Its property of a kind of which a function has at most one, such as {@link Transform}. */
    public <P extends Property> Optional<P> property(Class<P> kind) {
        return properties.stream().filter(kind::isInstance).map(kind::cast).findFirst();
    }

    /** Whether the argument at this index is a bare word, to be passed as {@link Operand#keyword}. */
    public boolean takesKeywordAt(int index) {
        return !is(Trait.TAKES_INTERVAL_PARTS)
                && overloads.stream()
                        .map(overload -> overload.signature.parameters())
                        .anyMatch(
                                list -> index < list.size() && list.get(index).pattern instanceof TypePattern.Keyword);
    }

    /** Analyzes a call of a scalar function. Errors have no position, except those of an operand that has one. */
    public Operand call(List<Operand> operands, boolean safe, CallContext context) {
        Match match =
                bestMatch(is(Trait.TAKES_INTERVAL_PARTS) ? unpackInterval(operands) : Collation.apply(name, operands));
        Overload<?> overload = match.overload();
        Resolved resolved = inZone(resolve(match, safe), overload.signature, context.zone());
        Expr expr = overload.rewrite == null
                ? new Expr.Call(name, resolved.arguments, resolved.type, safe)
                : overload.rewrite.apply(bound(overload, resolved, safe, null), context);
        return overload.hasFreeResult() ? Operand.untyped(expr) : Collation.of(expr);
    }

    /** Supplies the zone that a call leaves out. */
    private static Resolved inZone(Resolved call, Signature signature, DefaultZone zone) {
        if (zone.isUtc() || signature.parameters().indexOf(DefaultZone.PARAMETER) != call.arguments.size()) {
            return call;
        }
        return new Resolved(
                Stream.concat(call.arguments.stream(), Stream.of(zone.literal()))
                        .toList(),
                call.type);
    }

    private List<Operand> unpackInterval(List<Operand> operands) {
        List<Operand> unpacked = new ArrayList<>();
        for (Operand operand : operands) {
            if (operand.expr() instanceof Expr.Call call && call.is(Operator.INTERVAL)) {
                unpacked.add(Operand.of(call.argument(0)));
                unpacked.add(Operand.keyword(String.valueOf(((Expr.Literal) call.argument(1)).value())));
            } else if (operand.type() == ScalarType.INTERVAL) {
                throw CoppiceException.invalidQuery(name + " expects an interval of the form INTERVAL n date_part");
            } else {
                unpacked.add(operand);
            }
        }
        return unpacked;
    }

    /** Chooses the overload of a call, as an aggregate or analytic one needs. */
    public Resolved resolve(List<Operand> operands) {
        return resolve(bestMatch(operands), false);
    }

    private Resolved resolve(Match match, boolean safe) {
        List<Expr> arguments = match.arguments(wording());
        Resolved resolved = new Resolved(arguments, match.overload().resultType(arguments, match.bindings()));
        match.overload().check.accept(bound(match.overload(), resolved, safe, null));
        return resolved;
    }

    private Match bestMatch(List<Operand> operands) {
        Match best = null;
        List<Map.Entry<Signature, Mismatch>> mismatches = new ArrayList<>();
        for (Overload<?> overload : overloads) {
            try {
                Match match = Match.of(overload, operands);
                if (match.cost() == 0) {
                    return match;
                }
                best = best == null || match.cost() < best.cost() ? match : best;
            } catch (Mismatch mismatch) {
                if (!overload.isFallback()) {
                    mismatches.add(Map.entry(overload.signature, mismatch));
                }
            }
        }
        if (best == null) {
            throw wording().noMatch(operands, mismatches);
        }
        return best;
    }

    /** Each overload as the manual shows it, such as {@code LEFT(STRING, INT64) -> STRING}. */
    public List<String> signatures() {
        return overloads.stream()
                .map(overload -> wording().spell(overload.signature) + " -> " + overload.resultName)
                .toList();
    }

    private Wording wording() {
        return new Wording(label, is(Trait.TAKES_INTERVAL_PARTS));
    }

    /** The overload of a call in a plan, whose arguments have exactly its types. */
    public BoundCall bind(Resolved call, boolean safe, @Nullable AggregateCall aggregate) {
        for (Overload<?> overload : overloads) {
            if (overload.signature.describes(call.arguments)) {
                return bound(overload, call, safe, aggregate);
            }
        }
        throw new IllegalArgumentException("No overload of " + name + " takes " + call.arguments);
    }

    int numberOf(Overload<?> overload) {
        return overloads.indexOf(overload);
    }

    /** See {@link BoundCall#body}. */
    public Body bodyOf(int overloadNumber) {
        Overload<?> overload = overloads.get(overloadNumber);
        Body body = Objects.requireNonNull(overload.body, name);
        if (body instanceof BytesBody) {
            return body;
        }
        boolean takesNulls = overload.bodyTakesNulls;
        return row -> {
            Object result = takesNulls || !row.hasNull() ? body.apply(row) : null;
            return result instanceof Integer small ? Long.valueOf(small.longValue()) : result;
        };
    }

    private BoundCall bound(Overload<?> overload, Resolved call, boolean safe, @Nullable AggregateCall aggregate) {
        return new BoundCall(
                this, overload, overload.signature.withDefaults(call.arguments), call.type, safe, aggregate);
    }
}
