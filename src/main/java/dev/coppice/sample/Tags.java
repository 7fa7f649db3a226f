package dev.coppice.sample;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.LongFunction;

/**
 * Which tags questions carry. A question's tags are of one family. The popular ones have their real shares, and after
 * them a tag's share falls with its rank; names that {@code sample/tags.txt} does not list are made from those it does.
 */
final class Tags {
    static final int COUNT = 10_000;

    /** The percentage of questions with a tag that is not a popular one is this divided by its rank. */
    private static final double TAIL = 36;

    /** A popular tag is the first on about half of its questions, which leaves it alone on 6% of them. */
    private static final double POPULAR_FIRST = 0.52;

    private static final int TRIALS = 50_000;
    private static final Weights TAGS_A_QUESTION = new Weights(12, 25, 28, 19, 16);

    private static final class Family {
        final List<String> listed = new ArrayList<>();
        final List<Integer> members = new ArrayList<>();
        double popularShare;
        double share;
        int namesTried;
        Weights laterTag = new Weights(1);
    }

    private final List<byte[]> names = new ArrayList<>();
    private final Set<String> taken = new HashSet<>();
    private final Family[] familyOf = new Family[COUNT];
    private final double[] shares = new double[COUNT];
    private final List<Family> families = new ArrayList<>();
    private final Weights firstTag;

    Tags(List<String> topics) {
        for (String paragraph : String.join("\n", Phrases.lines("tags.txt")).split("\n\n")) {
            families.add(readFamily(paragraph));
        }
        int popular = names.size();
        while (names.size() < COUNT) {
            Family family =
                    Collections.min(families, Comparator.comparingDouble(each -> each.share / each.popularShare));
            add(family, nextName(family, topics), TAIL / (names.size() + 1));
        }
        double popularShare = Arrays.stream(shares, 0, popular).sum();
        double otherFirst =
                (100 - POPULAR_FIRST * popularShare) / (Arrays.stream(shares).sum() - popularShare);
        double[] first = new double[COUNT];
        Arrays.setAll(first, tag -> shares[tag] * (tag < popular ? POPULAR_FIRST : otherFirst));
        firstTag = new Weights(first);
        weighLaterTags(first, popular);
    }

    private Family readFamily(String paragraph) {
        Family family = new Family();
        for (String word : paragraph.split("\\s+")) {
            String[] nameAndShare = word.split("=");
            family.listed.add(nameAndShare[0]);
            if (nameAndShare.length > 1) {
                add(family, nameAndShare[0], Double.parseDouble(nameAndShare[1]));
            }
        }
        family.popularShare = family.share;
        return family;
    }

    private void add(Family family, String name, double share) {
        int tag = names.size();
        names.add(Phrases.utf8(name));
        taken.add(name);
        familyOf[tag] = family;
        shares[tag] = share;
        family.members.add(tag);
        family.share += share;
    }

    /** The listed names, then each of those with a topic, and then those with a version too. */
    private String nextName(Family family, List<String> topics) {
        String name;
        do {
            int round = family.namesTried / family.listed.size() - 1;
            name = family.listed.get(family.namesTried++ % family.listed.size())
                    + (round < 0 ? "" : "-" + topics.get(round % topics.size()))
                    + (round < topics.size() ? "" : "-" + (round / topics.size() + 1));
        } while (taken.contains(name));
        return name;
    }

    /** A tag cannot come twice, which costs the popular ones most, so their weights are corrected by trial. */
    private void weighLaterTags(double[] first, int popular) {
        double[] later = new double[COUNT];
        Arrays.setAll(later, tag -> shares[tag] - first[tag]);
        setLaterWeights(later);
        for (int round = 0; round < 6; round++) {
            long[] counts = count(TRIALS, SplittableRandom::new);
            for (int tag = 0; tag < popular; tag++) {
                later[tag] *= (shares[tag] - first[tag]) / (100.0 * counts[tag] / TRIALS - first[tag]);
            }
            setLaterWeights(later);
        }
    }

    private void setLaterWeights(double[] weights) {
        for (Family family : families) {
            family.laterTag = new Weights(
                    family.members.stream().mapToDouble(tag -> weights[tag]).toArray());
        }
    }

    /** How many of these questions carry each tag. */
    long[] count(long questions, LongFunction<SplittableRandom> randomOf) {
        long[] counts = new long[COUNT];
        for (long question = 0; question < questions; question++) {
            for (int tag : pick(randomOf.apply(question))) {
                counts[tag]++;
            }
        }
        return counts;
    }

    int[] pick(SplittableRandom random) {
        int[] tags = new int[TAGS_A_QUESTION.pick(random) + 1];
        tags[0] = firstTag.pick(random);
        Family family = familyOf[tags[0]];
        for (int size = 1; size < tags.length; ) {
            tags[size] = family.members.get(family.laterTag.pick(random));
            if (Ints.indexOf(tags, tags[size]) == size) {
                size++;
            }
        }
        return tags;
    }

    byte[] name(int tag) {
        return names.get(tag);
    }
}
