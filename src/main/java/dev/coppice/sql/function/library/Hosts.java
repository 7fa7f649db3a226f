package dev.coppice.sql.function.library;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.net.InternetDomainName;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the host of a URL, and the public suffix of that. */
final class Hosts {
    private static final int LONGEST_SUFFIX = 5;
    private static final int MOST_REMEMBERED_CHARACTERS = 1 << 20;

    /** How many labels each host's suffix has. A few hosts make up most URLs, and the list of suffixes is slow to ask. */
    private static final LoadingCache<String, Integer> SUFFIX_LENGTHS = Caffeine.newBuilder()
            .maximumWeight(MOST_REMEMBERED_CHARACTERS)
            .executor(Runnable::run)
            .<String, Integer>weigher((host, length) -> host.length())
            .build(Hosts::suffixLength);

    private Hosts() {}

    /** What follows any scheme and user, up to a port or a path. */
    static @Nullable String of(String text) {
        String url = text.strip();
        int start = afterScheme(url);
        int end = start;
        for (; end < url.length() && !endsAuthority(url.charAt(end)); end++) {
            start = url.charAt(end) == '@' ? end + 1 : start;
        }
        int bracket = url.startsWith("[", start) ? url.indexOf(']', start) : -1;
        int colon = url.indexOf(':', start);
        if (bracket >= 0 && bracket < end) {
            end = bracket + 1;
        } else if (colon >= 0 && colon < end) {
            end = colon;
        }
        return start == end ? null : url.substring(start, end);
    }

    private static int afterScheme(String url) {
        int end = 0;
        while (end < url.length() && fitsScheme(url.charAt(end), end)) {
            end++;
        }
        String slashes = end == 0 ? "//" : "://";
        return url.startsWith(slashes, end) ? end + slashes.length() : 0;
    }

    private static boolean fitsScheme(char c, int place) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (place > 0 && "0123456789+.-".indexOf(c) >= 0);
    }

    private static boolean endsAuthority(char c) {
        return c == '/' || c == '?' || c == '#';
    }

    /** The host's ICANN suffix with this many labels before it, spelled as the URL spells them. */
    static @Nullable String suffix(String url, int moreLabels) {
        String host = of(url);
        if (host == null || host.indexOf("..", 1) >= 0) {
            return null;
        }
        String name = host.startsWith(".") ? host.substring(1) : host;
        int count = SUFFIX_LENGTHS.get(name);
        int dot = name.length() - 1;
        for (int label = 0; label < count + moreLabels; label++) {
            if (dot < 0) {
                return null;
            }
            dot = name.lastIndexOf('.', dot - 1);
        }
        return count == 0 ? null : name.substring(dot + 1);
    }

    /** The labels before the suffix need not be valid, so this tries ever shorter ends of the name. */
    private static int suffixLength(String host) {
        List<String> labels = Arrays.asList(host.split("\\."));
        for (int from = Math.max(0, labels.size() - LONGEST_SUFFIX); from < labels.size(); from++) {
            String name = String.join(".", labels.subList(from, labels.size()));
            if (InternetDomainName.isValid(name)) {
                InternetDomainName suffix = InternetDomainName.from(name).registrySuffix();
                return suffix == null ? 0 : suffix.parts().size();
            }
        }
        return 0;
    }
}
