package dev.coppice.sql.analysis.expression;

import dev.coppice.common.Names;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlLexer;
import dev.coppice.sql.grammar.GoogleSqlParser.BinaryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FunctionCallContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LogicalContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SubscriptContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UnaryContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Analyzes logical, arithmetic and subscript operators. */
public final class OperatorAnalyzer {
    private static final Set<String> SUBSCRIPT_WORDS = Set.of("offset", "ordinal", "safe_offset", "safe_ordinal");

    private OperatorAnalyzer() {}

    public static Operand apply(Operator operator, Scope scope, Operand... operands) {
        return apply(operator, scope, List.of(operands));
    }

    static Operand apply(Operator operator, Scope scope, List<Operand> operands) {
        return Functions.get(operator.function()).call(operands, false, scope);
    }

    /** A chain of ANDs or of ORs is one call, however long it is. */
    static Operand logical(LogicalContext node, Scope scope) {
        int kind = node.operator.getType();
        Deque<ExpressionContext> parts = new ArrayDeque<>();
        ExpressionContext rest = node;
        while (rest instanceof LogicalContext link && link.operator.getType() == kind) {
            parts.push(link.right);
            rest = link.left;
        }
        parts.push(rest);
        return apply(
                kind == GoogleSqlLexer.AND ? Operator.AND : Operator.OR,
                scope,
                ExpressionAnalyzer.analyzeAll(List.copyOf(parts), scope));
    }

    static Operand binary(BinaryContext node, Scope scope) {
        Operator operator = switch (node.operator.getType()) {
            case GoogleSqlLexer.PLUS -> Operator.ADD;
            case GoogleSqlLexer.MINUS -> Operator.SUBTRACT;
            case GoogleSqlLexer.STAR -> Operator.MULTIPLY;
            case GoogleSqlLexer.SLASH -> Operator.DIVIDE;
            case GoogleSqlLexer.CONCATENATE -> Operator.CONCATENATE;
            case GoogleSqlLexer.AMPERSAND -> Operator.BIT_AND;
            case GoogleSqlLexer.BAR -> Operator.BIT_OR;
            case GoogleSqlLexer.CARET -> Operator.BIT_XOR;
            case GoogleSqlLexer.SHIFT_LEFT -> Operator.SHIFT_LEFT;
            default -> Operator.SHIFT_RIGHT;
        };
        if (operator == Operator.SHIFT_RIGHT
                && node.GREATER(1).getSymbol().getStartIndex() != node.operator.getStopIndex() + 1) {
            throw Syntax.error(node.GREATER(1).getSymbol(), "Syntax error: Unexpected \">\"");
        }
        return apply(
                operator,
                scope,
                ExpressionAnalyzer.analyze(node.left, scope),
                ExpressionAnalyzer.analyze(node.right, scope));
    }

    static Operand unary(UnaryContext node, Scope scope) {
        int kind = node.operator.getType();
        Token number = LiteralAnalyzer.numberToken(node.operand());
        if (kind == GoogleSqlLexer.MINUS && number != null) {
            return LiteralAnalyzer.number("-", number);
        }
        Operand operand = ExpressionAnalyzer.analyze(node.operand(), scope);
        if (kind != GoogleSqlLexer.PLUS) {
            return apply(kind == GoogleSqlLexer.MINUS ? Operator.NEGATE : Operator.BIT_NOT, scope, operand);
        }
        if (!(operand.type() instanceof ScalarType type && (type.isNumber() || type == ScalarType.INTERVAL))) {
            throw Syntax.error(
                    node, "Unary + operator requires a numeric or INTERVAL argument, but got " + operand.describe());
        }
        return operand;
    }

    static Operand subscript(SubscriptContext node, Scope scope) {
        Operand owner = ExpressionAnalyzer.analyze(node.operand(), scope);
        if (owner.type() == ScalarType.JSON) {
            return apply(Operator.JSON_SUBSCRIPT, scope, owner, ExpressionAnalyzer.analyze(node.expression(), scope));
        }
        String word = "offset";
        ExpressionContext indexNode = node.expression();
        if (ExpressionAnalyzer.unwrap(indexNode) instanceof FunctionCallContext call
                && SUBSCRIPT_WORDS.contains(Names.fold(call.functionName().getText()))
                && call.argument().size() == 1
                && call.argument(0).expression() != null) {
            word = Names.fold(call.functionName().getText());
            indexNode = call.argument(0).expression();
        }
        Operand index = ExpressionAnalyzer.analyze(indexNode, scope);
        boolean fromOne = word.endsWith("ordinal");
        if (owner.type() instanceof StructType struct) {
            return Operand.of(PathResolver.fieldAt(owner.expr(), fieldIndex(struct, index, fromOne, indexNode)));
        }
        if (!(owner.type() instanceof ArrayType)) {
            throw Syntax.error(
                    node.expression(),
                    "Element access using [] is not supported on values of type "
                            + owner.type().sql());
        }
        if (!Coercions.coerces(index, ScalarType.INT64)) {
            throw Syntax.error(
                    indexNode,
                    "Array position in [] must be coercible to INT64 type, but has type "
                            + index.type().sql());
        }
        return Functions.get((fromOne ? Operator.ARRAY_ORDINAL : Operator.ARRAY_OFFSET).function())
                .call(List.of(owner, index), word.startsWith("safe"), scope);
    }

    private static int fieldIndex(StructType struct, Operand index, boolean fromOne, ParserRuleContext node) {
        if (!(index.expr() instanceof Literal literal && literal.value() instanceof Long number)) {
            throw Syntax.error(node, "Field element access is only supported for literal integer positions");
        }
        long offset = fromOne ? number - 1 : number;
        if (offset < 0 || offset >= struct.fields().size()) {
            throw Syntax.error(
                    node,
                    "Field " + (fromOne ? "ordinal " : "offset ") + number + " is out of bounds in " + struct.sql());
        }
        return (int) offset;
    }
}
