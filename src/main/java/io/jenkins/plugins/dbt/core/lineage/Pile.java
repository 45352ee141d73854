package io.jenkins.plugins.dbt.core.lineage;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/** One column of a {@link Layout}: things that stand above each other, and must not overlap. */
final class Pile {

    /** A node, or the lane on which a node's edges cross a column. Heights are in rows. */
    static final class Item {
        final int column;
        final double height;
        final List<Item> left = new ArrayList<>();
        final List<Item> right = new ArrayList<>();

        /** Of its middle. */
        double y;

        Item(int column, double height) {
            this.column = column;
            this.height = height;
        }

        boolean isLane() {
            return height < 1;
        }

        double top() {
            return y - height / 2;
        }

        double bottom() {
            return y + height / 2;
        }
    }

    /** Neighbouring items that touch, and so move as one. */
    private record Block(int size, double weight, double top) {
        Block join(Block other) {
            double both = weight + other.weight;
            return new Block(size + other.size, both, (top * weight + other.top * other.weight) / both);
        }
    }

    private final List<Item> items = new ArrayList<>();

    void add(Item item) {
        item.y = (items.isEmpty() ? 0 : bottom()) + item.height / 2;
        items.add(item);
    }

    double top() {
        return items.get(0).top();
    }

    double bottom() {
        return items.get(items.size() - 1).bottom();
    }

    /** Sorts the items by the mean height of some neighbours, which untangles the edges to those. */
    void order(Function<Item, List<Item>> neighbours) {
        items.forEach(item -> item.y = neighbours.apply(item).stream()
                .mapToDouble(it -> it.y)
                .average()
                .orElse(item.y));
        items.sort(Comparator.comparingDouble(item -> item.y));
        separate();
    }

    /** Keeps the order, and moves each item to the median height of some neighbours, which straightens edges. */
    void align(Function<Item, List<Item>> neighbours) {
        for (Item item : items) {
            double[] ys = neighbours.apply(item).stream()
                    .mapToDouble(it -> it.y)
                    .sorted()
                    .toArray();
            item.y = ys.length == 0 ? item.y : (ys[(ys.length - 1) / 2] + ys[ys.length / 2]) / 2;
        }
        separate();
    }

    /** Lets each lane go on at the height at which it comes in, as far as there is room, so that it has few bends. */
    void straighten() {
        for (int i = 0; i < items.size(); i++) {
            straighten(i);
        }
        for (int i = items.size() - 1; i >= 0; i--) {
            straighten(i);
        }
    }

    private void straighten(int index) {
        Item item = items.get(index);
        if (item.isLane()) {
            double least = index == 0 ? -Double.MAX_VALUE : items.get(index - 1).bottom() + item.height / 2;
            double most = index == items.size() - 1
                    ? Double.MAX_VALUE
                    : items.get(index + 1).top() - item.height / 2;
            item.y = Math.max(least, Math.min(most, item.left.get(0).y));
        }
    }

    /** Moves the items apart by as little as can be: isotonic regression, by pooling adjacent violators. */
    private void separate() {
        Deque<Block> blocks = new ArrayDeque<>();
        double above = 0;
        for (Item item : items) {
            Block block = new Block(1, item.height, item.top() - above);
            while (!blocks.isEmpty() && blocks.getLast().top() > block.top()) {
                block = blocks.removeLast().join(block);
            }
            blocks.addLast(block);
            above += item.height;
        }
        above = 0;
        int index = 0;
        for (Block block : blocks) {
            for (Item item : items.subList(index, index + block.size())) {
                item.y = block.top() + above + item.height / 2;
                above += item.height;
            }
            index += block.size();
        }
    }
}
