package dev.coppice.sql.analysis.expression;

import com.google.common.base.Enums;
import dev.coppice.common.CoppiceException;
import dev.coppice.sql.analysis.scope.AnalysisState;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlParser.CaseBranchContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CaseExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CastContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExtractContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FunctionCallContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IntervalContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TimeZoneContext;
import dev.coppice.sql.grammar.GoogleSqlParser.WithExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.WithVariableContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.DatePart;
import dev.coppice.type.IntervalText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.type.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Analyzes the expressions that have a syntax of their own: CASE, CAST, EXTRACT, INTERVAL and WITH. */
final class SpecialFormAnalyzer {
    private SpecialFormAnalyzer() {}

    static Operand caseExpression(CaseExpressionContext node, Scope scope) {
        List<CaseBranchContext> branches = node.caseBranch();
        List<Operand> tests = new ArrayList<>();
        List<Operand> results = new ArrayList<>();
        Operand subject = node.subject == null ? null : ExpressionAnalyzer.analyze(node.subject, scope);
        for (CaseBranchContext branch : branches) {
            tests.add(ExpressionAnalyzer.analyze(branch.when, scope));
            results.add(ExpressionAnalyzer.analyze(branch.then, scope));
        }
        results.add(node.otherwise == null ? Operand.NULL : ExpressionAnalyzer.analyze(node.otherwise, scope));
        Type testType = subject == null ? conditionType(tests) : comparedType(subject, tests);
        Type type = Coercions.supertype(results)
                .orElseThrow(() -> noSignature("all THEN/ELSE arguments must be coercible to a common type", results));
        return Operand.of(new Expr.Case(
                subject == null ? null : Coercions.coerce(subject, testType),
                IntStream.range(0, branches.size())
                        .mapToObj(i -> new Expr.Case.When(
                                Coercions.coerce(tests.get(i), testType), Coercions.coerce(results.get(i), type)))
                        .toList(),
                Coercions.coerce(results.get(branches.size()), type)));
    }

    private static Type conditionType(List<Operand> tests) {
        if (!tests.stream().allMatch(test -> Coercions.coerces(test, ScalarType.BOOL))) {
            throw noSignature("all WHEN arguments must be BOOL", tests);
        }
        return ScalarType.BOOL;
    }

    private static Type comparedType(Operand subject, List<Operand> tests) {
        List<Operand> compared =
                Stream.concat(Stream.of(subject), tests.stream()).toList();
        return Coercions.supertype(compared)
                .filter(TypeResolver::hasEquality)
                .orElseThrow(() ->
                        noSignature("the value and all WHEN arguments must be comparable for equality", compared));
    }

    private static CoppiceException noSignature(String rule, List<Operand> operands) {
        return CoppiceException.invalidQuery("No matching signature for operator CASE; " + rule + " but found: "
                + ConstructorAnalyzer.describe(operands));
    }

    static Operand cast(CastContext node, Scope scope) {
        Operand value = ExpressionAnalyzer.analyze(node.value, scope);
        Type type = TypeResolver.unparameterized(node.type(), "CAST expressions");
        boolean safe = node.SAFE_CAST() != null;
        if (node.format == null) {
            return Operand.of(Syntax.at(node.value, () -> Coercions.cast(value, type, safe, scope.zone())));
        }
        List<Operand> operands =
                withZone(value, ExpressionAnalyzer.analyze(node.format, scope), node.timeZone(), scope);
        return Functions.find("$CAST_TO_" + type.sql())
                .orElseThrow(() -> Syntax.error(
                        node.format, "FORMAT is not allowed for cast from " + value.describe() + " to " + type.sql()))
                .call(operands, safe, scope);
    }

    static Operand extract(ExtractContext node, Scope scope) {
        Operand value = ExpressionAnalyzer.analyze(node.value, scope);
        return OperatorAnalyzer.apply(
                Operator.EXTRACT, scope, withZone(value, keyword(node.part), node.timeZone(), scope));
    }

    private static List<Operand> withZone(Operand first, Operand second, @Nullable TimeZoneContext zone, Scope scope) {
        return zone == null
                ? List.of(first, second)
                : List.of(first, second, ExpressionAnalyzer.analyze(zone.expression(), scope));
    }

    /** A bare word such as DAY or NFC, or one such as {@code WEEK(MONDAY)}. */
    static Operand keyword(ExpressionContext node) {
        String word = ExpressionAnalyzer.bareName(node);
        if (ExpressionAnalyzer.unwrap(node) instanceof FunctionCallContext call
                && call.argument().size() == 1
                && call.argument(0).expression() != null) {
            String day = ExpressionAnalyzer.bareName(call.argument(0).expression());
            word = day == null ? null : call.functionName().getText() + "_" + day;
        }
        if (word == null) {
            throw Syntax.error(node, "A valid date part name is required but found " + Syntax.text(node));
        }
        String upper = word.toUpperCase(Locale.ROOT);
        return Operand.keyword(upper.equals("WEEK_SUNDAY") ? "WEEK" : upper).at(Syntax.position(node));
    }

    static Operand interval(IntervalContext node, Scope scope) {
        Operand amount = ExpressionAnalyzer.analyze(node.operand(), scope);
        DatePart from = datePart(node.from);
        String text =
                amount.expr() instanceof Literal literal && literal.value() instanceof String string ? string : null;
        if (text != null && (node.to != null || (from == DatePart.SECOND && text.contains(".")))) {
            DatePart to = node.to == null ? from : datePart(node.to);
            return Operand.of(new Literal(ScalarType.INTERVAL, IntervalText.parse(text, from, to)));
        }
        if (node.to != null) {
            throw Syntax.error(node.operand(), "Invalid INTERVAL value: a range of parts needs a string literal");
        }
        if (text != null) {
            amount = Operand.literal(Literal.of(ValueText.parseInt64(text)));
        }
        if (!Coercions.coerces(amount, ScalarType.INT64)) {
            throw Syntax.error(node.operand(), "Interval value must be coercible to INT64 type");
        }
        return OperatorAnalyzer.apply(Operator.INTERVAL, scope, amount, Operand.keyword(from.name()));
    }

    private static DatePart datePart(IdentifierContext node) {
        String name = Syntax.name(node);
        return Enums.getIfPresent(DatePart.class, name.toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .orElseThrow(() -> Syntax.error(node, "A valid date part name is required but found " + name));
    }

    static Operand with(WithExpressionContext node, Scope outer) {
        if (node.withVariable(AnalysisState.MAX_DEPTH) != null) {
            throw AnalysisState.tooDeep();
        }
        ValueBindings bindings = new ValueBindings(outer.analysis());
        Scope scope = outer;
        for (WithVariableContext variable : node.withVariable()) {
            Scope before = scope;
            String own = Syntax.name(variable.identifier());
            Supplier<Operand> value = bindings.bind(() -> Operand.of(
                    ExpressionAnalyzer.analyze(variable.expression(), before).expr()));
            scope = before.withLocals((name, clause) -> {
                if (!name.equalsIgnoreCase(own)) {
                    return before.locals().find(name, clause);
                }
                if (!clause.equals(outer.clause())) {
                    throw CoppiceException.invalidQuery("WITH variable " + own + " cannot be used in " + clause.name());
                }
                return value.get();
            });
        }
        return bindings.around(
                Operand.of(ExpressionAnalyzer.analyze(node.expression(), scope).expr()));
    }
}
