package dev.coppice.model;

public record TableId(String project, String dataset, String table) implements MemberId {

    @Override
    public String describe() {
        return "Table " + project + ":" + dataset + "." + table;
    }

    @Override
    public String toString() {
        return project + "." + dataset + "." + table;
    }
}
