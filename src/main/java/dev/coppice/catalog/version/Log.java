package dev.coppice.catalog.version;

import com.google.common.collect.Streams;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable sequence of numbered entries. It is a binary trie of fixed depth over their numbers, so a change costs
 * the same at any size, and a changed copy is compared with the original in time that follows the changes.
 */
public final class Log<T> {
    private static final int DEPTH = 40;

    private final @Nullable Node<T> root;
    private final long next;

    public record Entry<T>(long number, T value) {}

    /** No branch is empty, and only a leaf has an entry. */
    private static final class Node<T> {
        final @Nullable Node<T> low;
        final @Nullable Node<T> high;
        final @Nullable Entry<T> entry;

        Node(@Nullable Node<T> low, @Nullable Node<T> high, @Nullable Entry<T> entry) {
            this.low = low;
            this.high = high;
            this.entry = entry;
        }

        static <T> List<Node<T>> both(@Nullable Node<T> first, @Nullable Node<T> second) {
            if (first == null) {
                return second == null ? List.of() : List.of(second);
            }
            return second == null ? List.of(first) : List.of(first, second);
        }
    }

    private Log(@Nullable Node<T> root, long next) {
        this.root = root;
        this.next = next;
    }

    public static <T> Log<T> empty() {
        return new Log<>(null, 0);
    }

    public boolean isEmpty() {
        return root == null;
    }

    public Log<T> appending(T value) {
        return with(next, value);
    }

    public Log<T> with(long number, T value) {
        Node<T> leaf = new Node<>(null, null, new Entry<>(number, value));
        return new Log<>(put(root, DEPTH, number, leaf), Math.max(next, number + 1));
    }

    public Log<T> without(long number) {
        return new Log<>(put(root, DEPTH, number, null), next);
    }

    private static <T> @Nullable Node<T> put(@Nullable Node<T> node, int height, long number, @Nullable Node<T> leaf) {
        if (height == 0) {
            return leaf;
        }
        Node<T> low = node == null ? null : node.low;
        Node<T> high = node == null ? null : node.high;
        if ((number >> (height - 1) & 1) == 0) {
            low = put(low, height - 1, number, leaf);
        } else {
            high = put(high, height - 1, number, leaf);
        }
        return low == null && high == null ? null : new Node<>(low, high, null);
    }

    public Optional<Entry<T>> oldest() {
        Node<T> node = root;
        while (node != null && node.entry == null) {
            node = node.low == null ? node.high : node.low;
        }
        return Optional.ofNullable(node).map(leaf -> leaf.entry);
    }

    /** The number that {@link #appending} gives. */
    public long next() {
        return next;
    }

    public Optional<T> find(long number) {
        Node<T> node = number >>> DEPTH == 0 ? root : null;
        for (int height = DEPTH; node != null && height > 0; height--) {
            node = (number >> (height - 1) & 1) == 0 ? node.low : node.high;
        }
        return Optional.ofNullable(node).map(leaf -> leaf.entry).map(Entry::value);
    }

    /** It is lazy. */
    public Stream<Entry<T>> newestFirst() {
        return entries(node -> Node.both(node.high, node.low));
    }

    public Stream<Entry<T>> oldestFirst() {
        return entries(node -> Node.both(node.low, node.high));
    }

    private Stream<Entry<T>> entries(SuccessorsFunction<Node<T>> order) {
        return root == null
                ? Stream.empty()
                : Streams.stream(Traverser.forTree(order).depthFirstPreOrder(List.of(root)))
                        .map(node -> node.entry)
                        .filter(Objects::nonNull);
    }

    /** Shows each number whose entry is not the very same in the other, with this log's entry first. */
    public void compare(Log<T> other, BiConsumer<@Nullable Entry<T>, @Nullable Entry<T>> differing) {
        compare(root, other.root, DEPTH, differing);
    }

    private static <T> void compare(
            @Nullable Node<T> one,
            @Nullable Node<T> other,
            int height,
            BiConsumer<@Nullable Entry<T>, @Nullable Entry<T>> differing) {
        if (one == other) {
            return;
        }
        if (height == 0) {
            differing.accept(one == null ? null : one.entry, other == null ? null : other.entry);
            return;
        }
        compare(one == null ? null : one.low, other == null ? null : other.low, height - 1, differing);
        compare(one == null ? null : one.high, other == null ? null : other.high, height - 1, differing);
    }
}
