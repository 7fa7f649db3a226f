package dev.coppice.sql.function.json;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.json.JsonPath.Step;
import dev.coppice.type.JsonText;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A JSON value under change. An edit whose path does not fit the value does nothing. */
final class JsonDocument {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int MOST_ELEMENTS = 1_000_000;

    private JsonNode root;
    private long padding;

    JsonDocument(JsonNode root) {
        this.root = root;
    }

    String text() {
        return JsonText.format(root);
    }

    void set(JsonPath path, JsonNode value, boolean create) {
        if (path.steps().size() > JsonText.MAX_DEPTH) {
            throw CoppiceException.invalidQuery("A JSONPath may have at most " + JsonText.MAX_DEPTH + " steps");
        }
        if (create || path.find(root) != null) {
            root = with(root, path.steps(), value);
        }
    }

    /** A JSON null, like a missing member, becomes whatever the next step needs. */
    private JsonNode with(JsonNode node, List<Step> steps, JsonNode value) {
        if (steps.isEmpty()) {
            return value;
        }
        Step step = steps.get(0);
        List<Step> rest = steps.subList(1, steps.size());
        JsonNode parent = !node.isNull() ? node : step.bracketed() ? NODES.arrayNode() : NODES.objectNode();
        if (parent instanceof ArrayNode array && step.bracketed() && step.index() >= 0) {
            pad(array, step.index() + 1L);
            array.set(step.index(), with(array.get(step.index()), rest, value));
        } else if (parent instanceof ObjectNode object && !step.bracketed()) {
            object.set(
                    step.key(), with(object.has(step.key()) ? object.get(step.key()) : NODES.nullNode(), rest, value));
        }
        return parent;
    }

    void remove(JsonPath path) {
        if (path.steps().isEmpty()) {
            throw CoppiceException.invalidQuery("The JSONPath cannot be '$'");
        }
        JsonNode parent = path.parent().find(root);
        if (parent instanceof ArrayNode array && path.last().bracketed()) {
            array.remove(path.last().index());
        } else if (parent instanceof ObjectNode object && !path.last().bracketed()) {
            object.remove(path.last().key());
        }
    }

    void append(JsonPath path, List<JsonNode> values) {
        if (arrayAt(path) instanceof ArrayNode array) {
            array.addAll(values);
        }
    }

    void insert(JsonPath path, List<JsonNode> values) {
        if (!path.steps().isEmpty()
                && path.last().bracketed()
                && path.last().index() >= 0
                && arrayAt(path.parent()) instanceof ArrayNode array) {
            int index = path.last().index();
            pad(array, index);
            for (JsonNode value : values) {
                array.insert(index++, value);
            }
        }
    }

    /** What the path leads to, once a JSON null there has become an empty array. */
    private JsonNode arrayAt(JsonPath path) {
        JsonNode node = path.find(root);
        if (node != null && node.isNull()) {
            node = NODES.arrayNode();
            set(path, node, false);
        }
        return node == null ? NODES.missingNode() : node;
    }

    private void pad(ArrayNode array, long size) {
        padding += Math.max(0, size - array.size());
        if (padding > MOST_ELEMENTS) {
            throw CoppiceException.invalidQuery("Exceeded maximum array size of " + MOST_ELEMENTS);
        }
        while (array.size() < size) {
            array.addNull();
        }
    }

    void stripNulls(JsonPath path, boolean inArrays, boolean emptiesToo) {
        JsonNode node = path.find(root);
        if (node != null && strip(node, inArrays, emptiesToo)) {
            set(path, NODES.nullNode(), false);
        }
    }

    /** Whether nothing is left of the node. */
    private static boolean strip(JsonNode node, boolean inArrays, boolean emptiesToo) {
        if (node instanceof ObjectNode object) {
            object.removeIf(member -> strip(member, inArrays, emptiesToo));
        } else if (node instanceof ArrayNode array) {
            array.removeIf(element -> strip(element, inArrays, emptiesToo) && inArrays);
        }
        return node.isNull() || (emptiesToo && node.isEmpty() && (node.isObject() || (node.isArray() && inArrays)));
    }
}
