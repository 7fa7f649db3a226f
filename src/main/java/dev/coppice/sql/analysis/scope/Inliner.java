package dev.coppice.sql.analysis.scope;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.MemberId;
import dev.coppice.common.id.RoutineId;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Analyzes the text of a view or a routine in the middle of a statement's own. */
public final class Inliner {
    private static final int MAX_LEVELS = 32;

    private Inliner() {}

    /** An error's place in that text would mislead, so the error names the view or routine instead. */
    public static <T> T within(MemberId owner, Scope caller, Function<Scope, T> work) {
        Set<MemberId> inlining = caller.analysis().inlining;
        String label = owner instanceof RoutineId routine ? "function " + routine.routine() : "view '" + owner + "'";
        if (inlining.size() == MAX_LEVELS) {
            throw CoppiceException.invalidQuery(
                    "Too many levels of nested views and functions: the limit is " + MAX_LEVELS);
        }
        if (!inlining.add(owner)) {
            throw CoppiceException.invalidQuery("Circular reference to " + label);
        }
        try {
            return work.apply(Scope.root(caller.analysis(), caller.environment().inside(owner)));
        } catch (CoppiceException e) {
            throw e.reason() == Reason.INVALID_QUERY
                    ? CoppiceException.invalidQuery(e.text() + "; failed to parse " + label)
                    : e;
        } finally {
            inlining.remove(owner);
        }
    }

    /** Does some work on the caller's text, such as an argument, from the middle of the text that it called. */
    public static <T> Supplier<T> backInCaller(AnalysisState analysis, Supplier<T> work) {
        Set<MemberId> atCall = Set.copyOf(analysis.inlining);
        return () -> {
            List<MemberId> entered = analysis.inlining.stream()
                    .filter(id -> !atCall.contains(id))
                    .toList();
            entered.forEach(analysis.inlining::remove);
            try {
                return work.get();
            } finally {
                analysis.inlining.addAll(entered);
            }
        };
    }
}
