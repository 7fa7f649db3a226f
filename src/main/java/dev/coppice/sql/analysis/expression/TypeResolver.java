package dev.coppice.sql.analysis.expression;

import com.google.common.primitives.Ints;
import dev.coppice.sql.analysis.scope.NameSuggester;
import dev.coppice.sql.grammar.GoogleSqlParser;
import dev.coppice.sql.grammar.GoogleSqlParser.StructTypeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TypeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TypeNameContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TypeParameterContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.TypeLimits;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.Trees;
import org.jspecify.annotations.Nullable;

/** Reads the names of types. */
public final class TypeResolver {
    private TypeResolver() {}

    /** The type, without its parameters, which are checked all the same. */
    public static Type of(TypeContext node) {
        if (node.COLLATE() != null) {
            throw Syntax.notSupported(node, "Collation");
        }
        Type type = withoutParameters(node);
        limits(type, node.typeParameter());
        return type;
    }

    /** A type in a place where it may have no parameters. */
    static Type unparameterized(TypeContext node, String place) {
        Type type = of(node);
        if (!Trees.findAllRuleNodes(node, GoogleSqlParser.RULE_typeParameter).isEmpty()) {
            throw Syntax.error(node, "Parameterized types are not allowed in " + place);
        }
        return type;
    }

    public static ScalarType scalar(TypeNameContext node) {
        String name = node.identifier() == null ? node.getText() : Syntax.name(node.identifier());
        if (name.equalsIgnoreCase("GEOGRAPHY")) {
            throw Syntax.notSupported(node, "The GEOGRAPHY type");
        }
        Stream<String> known = Arrays.stream(ScalarType.values()).map(ScalarType::name);
        return ScalarType.named(name)
                .orElseThrow(
                        () -> Syntax.error(node, "Type not found: " + name + NameSuggester.didYouMean(name, known)));
    }

    /** The checked parameters of a type; none for an empty list or MAX. */
    public static @Nullable TypeLimits limits(Type type, List<TypeParameterContext> parameters) {
        if (parameters.isEmpty()) {
            return null;
        }
        boolean isText = type == ScalarType.STRING || type == ScalarType.BYTES;
        TypeParameterContext first = parameters.get(0);
        if (!isText && type != ScalarType.NUMERIC && type != ScalarType.BIGNUMERIC) {
            throw Syntax.error(first, "Type " + type.sql() + " does not support type parameters");
        }
        if (parameters.size() > (isText ? 1 : 2)) {
            throw Syntax.error(
                    first,
                    type.sql() + " type can only have " + (isText ? "one parameter" : "1 or 2 parameters") + ". Found "
                            + parameters.size() + " parameters");
        }
        if (isText && first.MAX() != null) {
            return null;
        }
        if (isText && number(first) == 0) {
            throw Syntax.error(first, type.sql() + " length must be more than 0");
        }
        return isText ? new TypeLimits(number(first), 0) : decimalLimits((ScalarType) type, parameters);
    }

    private static TypeLimits decimalLimits(ScalarType type, List<TypeParameterContext> parameters) {
        int scale = parameters.size() == 2 ? number(parameters.get(1)) : 0;
        TypeLimits limits = new TypeLimits(number(parameters.get(0)), scale);
        limits.faultAs(type).ifPresent(fault -> {
            throw Syntax.error(parameters.get(scale > Decimals.scale(type) ? 1 : 0), fault);
        });
        return limits;
    }

    private static int number(TypeParameterContext parameter) {
        Integer number = Ints.tryParse(parameter.getText());
        if (number == null) {
            throw Syntax.error(parameter, "Invalid type parameter: " + parameter.getText());
        }
        return number;
    }

    private static Type withoutParameters(TypeContext node) {
        if (node.rangeType() != null) {
            throw Syntax.notSupported(node, "The RANGE type");
        }
        if (node.arrayType() != null) {
            return arrayOf(of(node.arrayType().type()), node);
        }
        return node.structType() != null ? struct(node.structType()) : scalar(node.typeName());
    }

    static StructType struct(StructTypeContext node) {
        return new StructType(node.structField().stream()
                .map(field -> new StructType.Field(
                        field.identifier() == null ? "" : Syntax.name(field.identifier()), of(field.type())))
                .toList());
    }

    static ArrayType arrayOf(Type element, ParserRuleContext node) {
        if (element instanceof ArrayType) {
            throw Syntax.error(
                    node,
                    "Cannot construct array with element type " + element.sql()
                            + " because nested arrays are not supported");
        }
        return new ArrayType(element);
    }

    /** Whether GROUP BY and DISTINCT can tell its values apart. */
    public static boolean isGroupable(Type type) {
        if (type instanceof ArrayType array) {
            return isGroupable(array.element());
        }
        return type instanceof StructType struct
                ? struct.fields().stream().allMatch(field -> isGroupable(field.type()))
                : type != ScalarType.JSON;
    }

    /** Whether {@code =} compares its values. */
    public static boolean hasEquality(Type type) {
        return type instanceof StructType struct
                ? struct.fields().stream().allMatch(field -> hasEquality(field.type()))
                : type.isOrderable();
    }

    /** ARRAY or STRUCT, or a scalar type's name. */
    public static String kind(Type type) {
        return type instanceof ScalarType ? type.sql() : type instanceof ArrayType ? "ARRAY" : "STRUCT";
    }
}
