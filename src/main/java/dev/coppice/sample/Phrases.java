package dev.coppice.sample;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/** The sample's words, from {@code sample/phrases.txt}. */
final class Phrases {
    private static final Pattern TITLE_PART = Pattern.compile("\\{\\w+}|[^{]+");

    private final Map<String, List<String>> lists = new HashMap<>();
    private final Map<String, byte[][]> encoded = new HashMap<>();
    private final List<List<TitlePart>> titles;

    private interface TitlePart {
        byte[] text(SplittableRandom random, byte[] firstTag, byte[] lastTag);
    }

    Phrases() {
        List<String> current = new ArrayList<>();
        for (String line : lines("phrases.txt")) {
            if (line.endsWith(":")) {
                current = lists.computeIfAbsent(line.substring(0, line.length() - 1), name -> new ArrayList<>());
            } else {
                current.add(line);
            }
        }
        lists.forEach((name, phrases) ->
                encoded.put(name, phrases.stream().map(Phrases::utf8).toArray(byte[][]::new)));
        titles = list("title").stream()
                .map(title -> TITLE_PART
                        .matcher(title)
                        .results()
                        .map(part -> titlePart(part.group()))
                        .toList())
                .toList();
    }

    /** A resource of the sample, without its comments. */
    static List<String> lines(String resource) {
        try {
            return Resources.readLines(
                            Resources.getResource(Phrases.class, "/sample/" + resource), StandardCharsets.UTF_8)
                    .stream()
                    .filter(line -> !line.startsWith("#"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private TitlePart titlePart(String part) {
        if (!part.startsWith("{")) {
            byte[] text = utf8(part);
            return (random, firstTag, lastTag) -> text;
        }
        String name = part.substring(1, part.length() - 1);
        return switch (name) {
            case "tag" -> (random, firstTag, lastTag) -> firstTag;
            case "other" -> (random, firstTag, lastTag) -> lastTag;
            default -> (random, firstTag, lastTag) -> pick(name, random);
        };
    }

    List<String> list(String name) {
        return Objects.requireNonNull(lists.get(name));
    }

    byte[] pick(String list, SplittableRandom random) {
        byte[][] phrases = Objects.requireNonNull(encoded.get(list));
        return phrases[random.nextInt(phrases.length)];
    }

    void addTitle(SplittableRandom random, byte[] firstTag, byte[] lastTag, RowAppender out) {
        for (TitlePart part : titles.get(random.nextInt(titles.size()))) {
            out.append(part.text(random, firstTag, lastTag));
        }
        out.endValue();
    }
}
