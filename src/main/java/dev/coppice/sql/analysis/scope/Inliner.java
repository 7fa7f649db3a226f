package dev.coppice.sql.analysis.scope;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.MemberId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.sql.function.DefaultZone;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Analyzes the text of a view or a routine in the middle of a statement's own. */
public final class Inliner {
    private static final int MAX_LEVELS = 32;

    /** A view's text means the same wherever it is read from, but for the time zone. */
    record ViewKey(TableId id, DefaultZone zone) {}

    /** @param levels of views and routines in it, itself included */
    record View(ReusedQuery query, int levels) {}

    private Inliner() {}

    /** The rows of a view, whose text is analyzed once for all its references if it can be. */
    public static AnalyzedQuery view(TableId id, Scope caller, Function<Scope, AnalyzedQuery> work) {
        AnalysisState analysis = caller.analysis();
        ViewKey key = new ViewKey(id, caller.zone());
        int level = analysis.inlining.size();
        View known = analysis.views.get(key);
        if (known != null && level + known.levels() <= MAX_LEVELS) {
            analysis.mostInlined = Math.max(analysis.mostInlined, level + known.levels());
            return known.query().reference();
        }
        int mostBefore = analysis.mostInlined;
        analysis.mostInlined = level;
        AnalyzedQuery query = within(id, caller, work);
        int levels = analysis.mostInlined - level;
        analysis.mostInlined = Math.max(analysis.mostInlined, mostBefore);
        Optional<ReusedQuery> reused = ReusedQuery.of(query, analysis);
        reused.ifPresent(once -> analysis.views.put(key, new View(once, levels)));
        return reused.map(ReusedQuery::reference).orElse(query);
    }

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
        caller.analysis().mostInlined = Math.max(caller.analysis().mostInlined, inlining.size());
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
