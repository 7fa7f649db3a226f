package dev.coppice.engine.render;

import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.AggregateCall;
import java.util.List;

/** An aggregate or analytic call, taken apart into an engine's own functions and what is made of their results. */
record Folding(AggregateCall call, BoundCall bound, Template template) {

    static Folding of(AggregateCall call, Dialect syntax) {
        BoundCall bound = Functions.bind(call);
        return new Folding(call, bound, syntax.template(bound));
    }

    List<Fold> folds() {
        return template.folds().stream()
                .map(fold -> call.distinct() ? fold.in(Fold.Mode.DISTINCT) : fold)
                .toList();
    }

    /** Whether the result is that of its only fold, which may then be written in its place. */
    boolean isPlain() {
        return template.text().equals("$1") && !call.safe();
    }
}
