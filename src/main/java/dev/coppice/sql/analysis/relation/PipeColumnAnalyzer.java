package dev.coppice.sql.analysis.relation;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.analysis.expression.ExpressionAnalyzer;
import dev.coppice.sql.analysis.scope.CallList;
import dev.coppice.sql.analysis.scope.Clause;
import dev.coppice.sql.analysis.scope.Namespace.Entry;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.analysis.scope.SelectWindows;
import dev.coppice.sql.grammar.GoogleSqlParser.DropPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExtendPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.PipeAssignmentContext;
import dev.coppice.sql.grammar.GoogleSqlParser.RenamePipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.RenamingContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SetPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.WherePipeContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;

/** Analyzes the pipe operators that keep their input's table aliases, and may call analytic functions. */
final class PipeColumnAnalyzer {
    private PipeColumnAnalyzer() {}

    static Relation where(Relation input, WherePipeContext node, Scope outer) {
        SelectWindows windows = new SelectWindows(null);
        Expr condition =
                ExpressionAnalyzer.condition(node.expression(), scope(input, "pipe WHERE clause", windows, outer));
        return input.withPlan(new Rel.Filter(withWindows(input, windows), condition));
    }

    static Relation extend(Relation input, ExtendPipeContext node, Scope outer) {
        SelectWindows windows = new SelectWindows(node.windowClause());
        SelectList list = new SelectList(scope(input, "pipe EXTEND", windows, outer));
        node.selectItem().forEach(list::add);
        List<Entry> entries = new ArrayList<>(input.names().entries());
        list.items.forEach(item -> entries.add(Entry.of(item.column)));
        return new Relation(compute(input, windows, list), input.names().withEntries(entries));
    }

    static Relation set(Relation input, SetPipeContext node, Scope outer) {
        SelectWindows windows = new SelectWindows(null);
        SelectList list = new SelectList(scope(input, "pipe SET", windows, outer));
        List<Entry> entries = new ArrayList<>(input.names().entries());
        for (PipeAssignmentContext assignment : node.pipeAssignment()) {
            SelectItem item = list.item(Syntax.name(assignment.identifier()), assignment.expression());
            list.items.add(item);
            entries.set(place(input, assignment.identifier(), "SET"), Entry.of(item.column));
        }
        return new Relation(compute(input, windows, list), input.names().withEntries(entries));
    }

    static Relation rename(Relation input, RenamePipeContext node) {
        List<Entry> entries = new ArrayList<>(input.names().entries());
        for (RenamingContext renaming : node.renaming()) {
            int place = place(input, renaming.from, "RENAME");
            entries.set(
                    place,
                    new Entry(Syntax.name(renaming.to), entries.get(place).value(), false));
        }
        return new Relation(input.plan(), input.names().withEntries(entries));
    }

    static Relation drop(Relation input, DropPipeContext node) {
        List<Entry> entries = new ArrayList<>(input.names().entries());
        for (IdentifierContext column : node.identifier()) {
            String name = Syntax.name(column);
            if (!entries.removeIf(entry -> entry.name().equalsIgnoreCase(name))) {
                throw notFound(column, "DROP");
            }
        }
        if (entries.stream().allMatch(Entry::hidden)) {
            throw Syntax.error(node, "Pipe DROP dropped all columns in the input table");
        }
        return new Relation(input.plan(), input.names().withEntries(entries));
    }

    private static int place(Relation input, IdentifierContext column, String operator) {
        Entry entry = Syntax.at(column, () -> input.names().column(Syntax.name(column)));
        if (entry == null) {
            throw notFound(column, operator);
        }
        return input.names().entries().indexOf(entry);
    }

    private static CoppiceException notFound(IdentifierContext column, String operator) {
        return Syntax.error(
                column, "Column name in pipe " + operator + " not found in input table: " + Syntax.name(column));
    }

    private static Scope scope(Relation input, String clause, SelectWindows windows, Scope outer) {
        return outer.nested(input.names(), new Clause(clause, null, windows));
    }

    private static Rel withWindows(Relation input, SelectWindows windows) {
        List<WindowCall> calls =
                windows.calls().found().stream().map(CallList.Found::call).toList();
        return calls.isEmpty() ? input.plan() : new Rel.Window(input.plan(), calls);
    }

    private static Rel compute(Relation input, SelectWindows windows, SelectList list) {
        Rel plan = withWindows(input, windows);
        for (List<SelectItem> items : List.of(list.structs, list.items)) {
            plan = Relation.extend(
                    plan, items.stream().map(SelectItem::assignment).toList());
        }
        return plan;
    }
}
