package dev.coppice.sql.function;

import dev.coppice.common.CoppiceException;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.List;
import java.util.function.Predicate;

/** What a parameter accepts. */
sealed interface TypePattern {

    /** The pattern as a signature shows it. */
    String sql();

    /** Whether an argument that is coerced already may have this type. */
    boolean describes(Type actual);

    record Exact(Type type) implements TypePattern {
        @Override
        public String sql() {
            return type.sql();
        }

        @Override
        public boolean describes(Type actual) {
            return type.isEquivalentTo(actual);
        }
    }

    /** The supertype of all the arguments that share this name. */
    record Variable(String sql) implements TypePattern {
        @Override
        public boolean describes(Type actual) {
            return true;
        }
    }

    record ArrayOf(Variable element) implements TypePattern {
        @Override
        public String sql() {
            return "ARRAY<" + element.sql() + ">";
        }

        @Override
        public boolean describes(Type actual) {
            return actual instanceof ArrayType;
        }
    }

    /** Any type that passes the test, whatever the other arguments are. */
    record Any(String sql, Predicate<Type> test) implements TypePattern {
        @Override
        public boolean describes(Type actual) {
            return test.test(actual);
        }
    }

    /** One of a few bare words. The noun is what an error calls such a word. */
    record Keyword(String sql, String noun, List<String> words) implements TypePattern {
        @Override
        public boolean describes(Type actual) {
            return actual == ScalarType.STRING;
        }

        void check(Wording function, String word, Type subject) {
            if (!words.contains(word)) {
                throw CoppiceException.invalidQuery(function.name() + " does not support the " + word + " " + noun
                        + " when the argument is " + subject.sql() + " type");
            }
        }
    }
}
