package dev.coppice.sql.function;

import dev.coppice.model.CoppiceException;
import dev.coppice.model.Type;
import java.util.List;
import java.util.function.Predicate;

/** What a parameter accepts. */
sealed interface TypePattern {

    /** The pattern as a signature shows it. */
    String sql();

    record Exact(Type type) implements TypePattern {
        @Override
        public String sql() {
            return type.sql();
        }
    }

    /** The supertype of all the arguments that share this name. */
    record Variable(String sql) implements TypePattern {}

    record ArrayOf(Variable element) implements TypePattern {
        @Override
        public String sql() {
            return "ARRAY<" + element.sql() + ">";
        }
    }

    /** Any type that passes the test, whatever the other arguments are. */
    record Any(String sql, Predicate<Type> test) implements TypePattern {}

    /** One of a few bare words. The noun is what an error calls such a word. */
    record Keyword(String sql, String noun, List<String> words) implements TypePattern {
        void check(String function, String word, Type subject) {
            if (!words.contains(word)) {
                throw CoppiceException.invalidQuery(function + " does not support the " + word + " " + noun
                        + " when the argument is " + subject.sql() + " type");
            }
        }
    }
}
