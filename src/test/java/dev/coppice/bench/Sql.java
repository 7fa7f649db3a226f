package dev.coppice.bench;

import java.util.regex.Pattern;

/** One query, as each contestant's own user would write it. */
record Sql(String google, String duck) {
    private static final Pattern ON_HIVE = Pattern.compile("/\\*hive(.*?)\\*/");

    static Sql both(String text) {
        return new Sql(text, text);
    }

    /** Marks a filter that only the user of Hive folders has to add. */
    static String onHive(String filter) {
        return "/*hive " + filter + "*/";
    }

    Sql with(Object... values) {
        return new Sql(google.formatted(values), duck.formatted(values));
    }

    String forCoppice() {
        return ON_HIVE.matcher(google).replaceAll("");
    }

    String forDuck(boolean hive) {
        return ON_HIVE.matcher(duck).replaceAll(hive ? "$1" : "");
    }
}
