package dev.coppice.sql.analysis.expression;

import com.google.common.collect.Lists;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.ArrayConstructorContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ParenthesizedContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StructArgumentContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StructConstructorContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.ArrayType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Analyzes array and struct constructors. */
public final class ConstructorAnalyzer {
    private ConstructorAnalyzer() {}

    static Operand array(ArrayConstructorContext node, Scope scope) {
        List<Operand> elements = ExpressionAnalyzer.analyzeAll(node.expression(), scope);
        Type element = node.type() != null
                ? TypeResolver.unparameterized(node.type(), "array constructors")
                : Coercions.supertype(elements)
                        .orElseThrow(() -> Syntax.error(
                                node,
                                "Array elements of types {" + describe(elements) + "} do not have a common supertype"));
        ArrayType type = TypeResolver.arrayOf(element, node);
        List<Expr> values = new ArrayList<>();
        for (Operand operand : elements) {
            if (!Coercions.coerces(operand, element)) {
                throw Syntax.error(
                        node.expression(values.size()),
                        "Array element type " + operand.describe() + " does not coerce to " + element.sql());
            }
            values.add(Coercions.coerce(operand, element));
        }
        Expr array = new Expr.MakeArray(values, type);
        return node.type() != null ? Operand.of(array) : Operand.constructor(array, elements);
    }

    /** The operands' types, each once. */
    static String describe(List<Operand> operands) {
        return operands.stream().map(Operand::describe).distinct().collect(Collectors.joining(", "));
    }

    static Operand tuple(ParenthesizedContext node, Scope scope) {
        List<Operand> fields = ExpressionAnalyzer.analyzeAll(node.expression(), scope);
        return struct(Collections.nCopies(fields.size(), ""), fields);
    }

    static Operand struct(StructConstructorContext node, Scope scope) {
        List<StructArgumentContext> arguments = node.structArgument();
        List<Operand> fields =
                ExpressionAnalyzer.analyzeAll(Lists.transform(arguments, StructArgumentContext::expression), scope);
        if (node.structType() != null) {
            return typedStruct(TypeResolver.struct(node.structType()), fields, node);
        }
        List<String> names = arguments.stream()
                .map(argument -> argument.identifier() != null
                        ? Syntax.name(argument.identifier())
                        : ExpressionAnalyzer.implicitAlias(argument.expression()))
                .toList();
        return struct(names, fields);
    }

    public static Operand struct(List<String> names, List<Operand> fields) {
        StructType type = new StructType(IntStream.range(0, fields.size())
                .mapToObj(i -> new StructType.Field(names.get(i), fields.get(i).type()))
                .toList());
        return Operand.constructor(
                new Expr.MakeStruct(fields.stream().map(Operand::expr).toList(), type), fields);
    }

    private static Operand typedStruct(StructType type, List<Operand> fields, StructConstructorContext node) {
        if (fields.size() != type.fields().size()) {
            throw Syntax.error(
                    node,
                    "STRUCT type has " + type.fields().size() + " fields but constructor call has " + fields.size()
                            + " fields");
        }
        List<Expr> values = new ArrayList<>();
        for (StructArgumentContext argument : node.structArgument()) {
            Operand field = fields.get(values.size());
            Type wanted = type.typeAt(values.size());
            if (argument.identifier() != null) {
                throw Syntax.error(
                        argument.identifier(),
                        "STRUCT constructors cannot specify both an explicit type and field names with AS");
            }
            if (!Coercions.coerces(field, wanted)) {
                throw Syntax.error(
                        argument,
                        "Struct field " + (values.size() + 1) + " has type " + field.describe()
                                + " which does not coerce to " + wanted.sql());
            }
            values.add(Coercions.coerce(field, wanted));
        }
        return Operand.of(new Expr.MakeStruct(values, type));
    }
}
