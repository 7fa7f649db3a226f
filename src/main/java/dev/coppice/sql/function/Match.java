package dev.coppice.sql.function;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Operand.Form;
import dev.coppice.sql.function.Signature.Pairing;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * A way for a call to fit an overload.
 *
 * @param targets the type that each argument must become
 * @param cost how much coercion that takes; the cheapest match wins, and the first declared among equals
 */
record Match(Overload<?> overload, List<Pairing> pairings, List<Type> targets, TypeBindings bindings, long cost) {
    /** Changing one column's type is worse than changing every literal's. */
    private static final long TYPED_WEIGHT = 1L << 28;

    /** One more coercion is worse than a longer one. */
    private static final long STEP_COST = 1L << 12;

    static Match of(Overload<?> overload, List<Operand> operands) throws Mismatch {
        List<Pairing> pairings = overload.signature.pair(operands);
        TypeBindings bindings = TypeBindings.infer(pairings);
        boolean hasDecimal = operands.stream().anyMatch(operand -> Coercions.isDecimal(operand.type()));
        List<Type> targets = new ArrayList<>();
        long cost = 0;
        for (Pairing pairing : pairings) {
            Operand operand = pairing.operand();
            TypePattern pattern = pairing.parameter().pattern;
            boolean asItIs = pattern instanceof TypePattern.Any || pattern instanceof TypePattern.Keyword;
            Type target = asItIs ? operand.type() : bindings.typeOf(pattern);
            // 1.5 turns into a decimal only beside one.
            boolean strayDecimal = operand.type() == ScalarType.FLOAT64 && Coercions.isDecimal(target) && !hasDecimal;
            if (strayDecimal || !accepts(pattern, operand, target)) {
                throw new Mismatch("Argument " + (targets.size() + 1) + ": "
                        + (pattern instanceof TypePattern.ArrayOf
                                ? "expected array type but found " + operand.describe()
                                : "Unable to coerce type " + operand.describe() + " to expected type "
                                        + pattern.sql()));
            }
            targets.add(target);
            cost += cost(operand, target);
        }
        return new Match(overload, pairings, targets, bindings, cost);
    }

    private static boolean accepts(TypePattern pattern, Operand operand, Type target) {
        if (pattern instanceof TypePattern.Keyword) {
            return operand.form() == Form.KEYWORD;
        }
        return Coercions.coerces(operand, target) && pattern.describes(target);
    }

    private static long cost(Operand operand, Type target) {
        if (operand.type().isEquivalentTo(target)) {
            return 0;
        }
        // NULL / 2 is a number, though taking NULL for an INTERVAL would leave the 2 as it is.
        if (operand.form() == Form.UNTYPED && target == ScalarType.INTERVAL) {
            return 2 * STEP_COST * TYPED_WEIGHT;
        }
        // An undeclared parameter has no type to keep, so the other arguments choose.
        if (operand.undeclared() != null) {
            return 0;
        }
        return (STEP_COST + distance(operand.type(), target)) * (operand.form() == Form.TYPED ? TYPED_WEIGHT : 1);
    }

    /** An INT64 prefers FLOAT64 to the decimals, and a NUMERIC prefers BIGNUMERIC to FLOAT64. */
    private static int distance(Type from, Type to) {
        List<Type> preferred = from == ScalarType.NUMERIC
                ? List.of(ScalarType.BIGNUMERIC)
                : List.of(ScalarType.FLOAT64, ScalarType.NUMERIC, ScalarType.BIGNUMERIC);
        return preferred.contains(to) ? preferred.indexOf(to) : preferred.size();
    }

    /** The arguments in their parameters' types. It throws for a wrong keyword, or a column where a constant is due. */
    List<Expr> arguments(Wording function) {
        List<Expr> arguments = new ArrayList<>();
        for (Pairing pairing : pairings) {
            Expr argument = Coercions.coerce(pairing.operand(), targets.get(arguments.size()));
            arguments.add(argument);
            if (pairing.parameter().constant
                    && argument.contains(node -> node instanceof PlanColumn || node instanceof Expr.Subquery)) {
                throw CoppiceException.invalidQuery(
                        "Argument " + arguments.size() + " to " + function.name() + " must be a constant expression");
            }
            if (pairing.parameter().pattern instanceof TypePattern.Keyword keyword) {
                keyword.check(function, String.valueOf(((Expr.Literal) argument).value()), targets.get(0));
            }
        }
        return arguments;
    }
}
