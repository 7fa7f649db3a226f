package dev.coppice.sql.function;

import dev.coppice.common.Names;
import dev.coppice.sql.function.Parameter.Occurrence;
import dev.coppice.sql.plan.Expr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An overload's parameters, and how a call's arguments line up with them. */
record Signature(List<Parameter<?>> parameters) {

    record Pairing(Parameter<?> parameter, Operand operand) {}

    /** Each argument with its parameter, in the order of the parameters. Named ones that are left out are filled in. */
    List<Pairing> pair(List<Operand> operands) throws Mismatch {
        List<Operand> positional = new ArrayList<>();
        Map<String, Operand> named = new LinkedHashMap<>();
        for (Operand operand : operands) {
            if (operand.name().isEmpty()) {
                positional.add(operand);
            } else if (named.put(Names.fold(operand.name()), operand) != null) {
                throw new Mismatch("Named argument `" + operand.name() + "` is provided more than once");
            }
        }
        checkCount(positional.size(), operands.size());
        List<Pairing> pairings = new ArrayList<>();
        for (Parameter<?> parameter : spread(positional.size())) {
            boolean byPosition = pairings.size() < positional.size();
            Operand operand = byPosition ? positional.get(pairings.size()) : named.remove(parameter.name);
            if (operand != null) {
                pairings.add(new Pairing(parameter, operand));
            } else if (parameter.fallback != null && !parameter.name.isEmpty()) {
                pairings.add(new Pairing(parameter, Operand.of(parameter.fallback)));
            } else if (parameter.occurrence == Occurrence.REQUIRED) {
                throw new Mismatch("Required argument " + (pairings.size() + 1) + " is not provided");
            }
        }
        for (String name : named.keySet()) {
            throw new Mismatch("Named argument `" + name + "` does not exist in signature, or is given by position");
        }
        return pairings;
    }

    /** Whether a resolved call's arguments have exactly these parameters' types. */
    boolean describes(List<Expr> arguments) {
        int positional = arguments.size() - count(Occurrence.NAMED_ONLY);
        if (positional < count(Occurrence.REQUIRED) || !fits(positional)) {
            return false;
        }
        List<Parameter<?>> spread = spread(positional);
        return IntStream.range(0, arguments.size())
                .allMatch(i -> spread.get(i).pattern.describes(arguments.get(i).type()));
    }

    /** A resolved call's arguments, then the defaults of those that it left out. */
    List<Expr> withDefaults(List<Expr> arguments) {
        List<Expr> all = new ArrayList<>(arguments);
        spread(arguments.size() - count(Occurrence.NAMED_ONLY)).stream()
                .skip(arguments.size())
                .forEach(parameter -> {
                    if (parameter.fallback != null) {
                        all.add(parameter.fallback);
                    }
                });
        return all;
    }

    List<Boolean> mayVary(int arguments) {
        return spread(arguments - count(Occurrence.NAMED_ONLY)).stream()
                .map(parameter -> !parameter.constant && !(parameter.pattern instanceof TypePattern.Keyword))
                .toList();
    }

    private void checkCount(int positional, int all) throws Mismatch {
        int required = count(Occurrence.REQUIRED);
        if (all < required) {
            throw new Mismatch("Signature requires at least " + arguments(required) + ", found " + arguments(all));
        }
        if (!fits(positional)) {
            throw new Mismatch(
                    count(Occurrence.REPEATED) == 0
                            ? "Signature accepts at most " + arguments(required + count(Occurrence.OPTIONAL))
                                    + ", found " + arguments(positional)
                            : "Wrong number of repeated arguments provided. Expected a multiple of "
                                    + count(Occurrence.REPEATED) + " but got " + arguments(positional - required));
        }
    }

    private boolean fits(int positional) {
        int extra = positional - count(Occurrence.REQUIRED);
        int group = count(Occurrence.REPEATED);
        return group == 0 ? extra <= count(Occurrence.OPTIONAL) : extra % group == 0;
    }

    /** The parameters, with the repeated group written out as often as the positional arguments need. */
    private List<Parameter<?>> spread(int positional) {
        int group = count(Occurrence.REPEATED);
        if (group == 0) {
            return parameters;
        }
        int start = 0;
        while (parameters.get(start).occurrence != Occurrence.REPEATED) {
            start++;
        }
        List<Parameter<?>> spread = new ArrayList<>(parameters.subList(0, start));
        for (int left = positional - count(Occurrence.REQUIRED); left > 0; left -= group) {
            spread.addAll(parameters.subList(start, start + group));
        }
        spread.addAll(parameters.subList(start + group, parameters.size()));
        return spread;
    }

    private int count(Occurrence occurrence) {
        int count = 0;
        for (Parameter<?> parameter : parameters) {
            count += parameter.occurrence == occurrence ? 1 : 0;
        }
        return count;
    }

    private static String arguments(int count) {
        return count + (count == 1 ? " argument" : " arguments");
    }

    @Override
    public String toString() {
        return parameters.stream().map(Parameter::toString).collect(Collectors.joining(", "));
    }
}
