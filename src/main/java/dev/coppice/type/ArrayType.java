package dev.coppice.type;

public record ArrayType(Type element) implements Type {

    @Override
    public String sql() {
        return "ARRAY<" + element.sql() + ">";
    }

    @Override
    public boolean isEquivalentTo(Type other) {
        return other instanceof ArrayType array && element.isEquivalentTo(array.element);
    }

    @Override
    public String toString() {
        return sql();
    }
}
