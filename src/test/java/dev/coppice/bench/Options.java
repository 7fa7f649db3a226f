package dev.coppice.bench;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/**
 * The {@code benchmark.*} properties.
 *
 * @param folder holds the data of this scale
 * @param only is looked for in the names of queries and other work
 * @param jvm more options for each new server's JVM, such as a profiler
 * @param python one that has Google's clients, or empty
 */
record Options(
        List<String> parts, Path folder, double scale, long seed, Pattern only, List<String> jvm, String python) {

    static Options fromProperties() {
        String scale = property("scale", "1");
        return new Options(
                List.of(property("parts", "all").split(",")),
                Path.of(property("folder", "target/benchmark"), "scale-" + scale)
                        .toAbsolutePath(),
                Double.parseDouble(scale),
                Long.parseLong(property("seed", String.valueOf(new Random().nextInt(1000, 1_000_000)))),
                Pattern.compile(property("only", ""), Pattern.CASE_INSENSITIVE),
                Arrays.stream(property("jvm", "").split(" "))
                        .filter(option -> !option.isEmpty())
                        .toList(),
                property("python", ""));
    }

    /** Maven passes an empty one for each that is not set. */
    private static String property(String name, String otherwise) {
        String value = System.getProperty("benchmark." + name, "");
        return value.isEmpty() ? otherwise : value;
    }

    boolean wants(String name) {
        return only.matcher(name).find();
    }

    /** Each purpose has its own, so leaving out one query changes no other. Close seeds give unlike draws. */
    Random random(String purpose) {
        return new Random(new SplittableRandom(seed << 32 ^ purpose.hashCode()).nextLong());
    }
}
