package dev.coppice.common;

import com.google.common.base.Splitter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks, folds and quotes names by BigQuery's rules. */
public final class Names {
    public static final String PROJECT_RULE =
            "Project IDs must contain 1-63 letters, digits, dashes or underscores, and "
                    + "start and end with a letter or a digit. A domain and a colon may come first.";

    /** What a domain-scoped project's ID starts with, as in {@code example.com:sales}. */
    public static final String DOMAIN = "(?:[a-z0-9-]{1,63}\\.){1,8}[a-z]{2,63}:";

    private static final Pattern SCOPED = Pattern.compile(DOMAIN);
    private static final Pattern PROJECT = Pattern.compile("(" + DOMAIN + ")?[A-Za-z0-9]([\\w-]{0,61}[A-Za-z0-9])?");
    private static final Pattern DATASET = Pattern.compile("\\w{1,1024}");
    private static final Pattern TABLE = Pattern.compile("[\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd}\\p{Zs}]+");
    private static final Pattern COLUMN = Pattern.compile("[\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd} &%=+:'<>#|]{1,300}");
    private static final Pattern RESERVED_COLUMN = Pattern.compile(
            "_TABLE_|_FILE_|_PARTITION|_ROW_TIMESTAMP|__ROOT__|_COLIDENTIFIER|_CHANGE_(TYPE|TIMESTAMP|SEQUENCE_NUMBER)",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_]\\w*");

    /** The words that need backticks to be names. */
    public static final Set<String> RESERVED_WORDS = Set.of("""
            ALL AND ANY ARRAY AS ASC ASSERT_ROWS_MODIFIED AT BETWEEN BY CASE CAST COLLATE CONTAINS CREATE CROSS CUBE \
            CURRENT DEFAULT DEFINE DESC DISTINCT ELSE END ENUM ESCAPE EXCEPT EXCLUDE EXISTS EXTRACT FALSE FETCH \
            FOLLOWING FOR FROM FULL GROUP GROUPING GROUPS HASH HAVING IF IGNORE IN INNER INTERSECT INTERVAL INTO IS \
            JOIN LATERAL LEFT LIKE LIMIT LOOKUP MERGE NATURAL NEW NO NOT NULL NULLS OF ON OR ORDER OUTER OVER \
            PARTITION PRECEDING PROTO QUALIFY RANGE RECURSIVE RESPECT RIGHT ROLLUP ROWS SELECT SET SOME STRUCT \
            TABLESAMPLE THEN TO TREAT TRUE UNBOUNDED UNION UNNEST USING WHEN WHERE WINDOW WITH WITHIN""".split(" "));

    private Names() {}

    public static void checkProject(String name) {
        if (!PROJECT.matcher(name).matches()) {
            throw CoppiceException.invalid("Invalid project ID \"" + name + "\". " + PROJECT_RULE);
        }
    }

    /** The domain and the colon that a name starts with, or empty. */
    public static String domainOf(String name) {
        Matcher domain = SCOPED.matcher(name);
        return domain.lookingAt() ? domain.group() : "";
    }

    /** Splits a name at its dots, but for those of a project's domain. */
    public static List<String> split(String name) {
        return split(name, domainOf(name), '.');
    }

    /** @param start what the name starts with, which is not split */
    public static List<String> split(String name, String start, char separator) {
        List<String> parts = new ArrayList<>(Splitter.on(separator).splitToList(name.substring(start.length())));
        parts.set(0, start + parts.get(0));
        return List.copyOf(parts);
    }

    public static void checkDataset(String name) {
        if (!DATASET.matcher(name).matches()) {
            throw CoppiceException.invalid("Invalid dataset ID \"" + name + "\". Dataset IDs must be alphanumeric "
                    + "(plus underscores) and must be at most 1024 characters long.");
        }
    }

    public static void checkTable(String name) {
        if (!TABLE.matcher(name).matches() || name.getBytes(StandardCharsets.UTF_8).length > 1024) {
            throw CoppiceException.invalid("Invalid table ID \"" + name + "\". Table IDs may contain letters, "
                    + "digits, underscores, dashes and spaces, and must be at most 1024 bytes long.");
        }
    }

    public static void checkRoutine(String name) {
        if (!DATASET.matcher(name).matches() || name.length() > 256) {
            throw CoppiceException.invalid(
                    "Invalid routine ID \"" + name
                            + "\". Routine IDs must contain only letters, numbers, and underscores, and be at most 256 characters long.");
        }
    }

    public static void checkColumn(String name) {
        if (!isColumn(name)) {
            throw CoppiceException.invalid("Invalid field name \"" + name + "\". Fields must contain the allowed "
                    + "characters, be at most 300 characters long, and not start with a reserved prefix such as "
                    + "_PARTITION, _TABLE_ or _FILE_.");
        }
    }

    public static boolean isColumn(String name) {
        return COLUMN.matcher(name).matches() && !RESERVED_COLUMN.matcher(name).lookingAt();
    }

    /** The form in which names that ignore letter case are compared. */
    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** The name as SQL must spell it. */
    public static String quoteIfNeeded(String name) {
        boolean plain = PLAIN.matcher(name).matches() && !RESERVED_WORDS.contains(name.toUpperCase(Locale.ROOT));
        return plain ? name : quote(name);
    }

    public static String quote(String name) {
        return "`"
                + name.replace("\\", "\\\\")
                        .replace("`", "\\`")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r") + "`";
    }
}
