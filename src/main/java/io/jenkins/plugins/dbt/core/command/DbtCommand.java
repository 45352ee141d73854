package io.jenkins.plugins.dbt.core.command;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One dbt command line, checked and immutable. Every method refuses bad input with a {@link BadInputException}. */
public final class DbtCommand implements Serializable {
    @Serial
    private static final long serialVersionUID = 1L;

    private static final int MAX_ARGUMENTS = 200;

    private final Subcommand subcommand;
    private final ArrayList<Argument> arguments = new ArrayList<>();

    DbtCommand(Subcommand subcommand, List<Argument> arguments) {
        this.subcommand = subcommand;
        if (arguments.size() > MAX_ARGUMENTS) {
            throw new BadInputException(Texts.text("command.tooManyFlags", MAX_ARGUMENTS));
        }
        arguments.forEach(this::add);
        Flags.refuseConflicts(arguments);
    }

    /** Reads a command as it would be typed into a shell, with or without the leading {@code dbt}. */
    public static DbtCommand parse(String line) {
        List<DbtCommand> commands = new ArrayList<>();
        read(words(line), commands);
        if (commands.size() > 1) {
            throw new BadInputException(Texts.text("command.several"));
        }
        return atLeastOne(commands).get(0);
    }

    /** Reads one or more commands, one to a line. */
    public static List<DbtCommand> parseLines(String text) {
        ShellWords words = words(text);
        List<DbtCommand> commands = new ArrayList<>();
        try {
            read(words, commands);
        } catch (BadInputException e) {
            throw new BadInputException(Texts.text("command.inLine", words.line(), e.getMessage()));
        }
        return atLeastOne(commands);
    }

    /** Adds the options that this subcommand accepts and the line does not set itself. Vars are merged. */
    public DbtCommand withDefaults(Options options) {
        options.validate();
        DbtCommand result = this;
        for (Argument option : options.arguments()) {
            boolean selected =
                    has(Flags.SELECTOR) || (has(Flags.SELECT) && !option.flag().equals(Flags.EXCLUDE));
            if (!(selected && Flags.SELECTION.contains(option.flag()))) {
                result = result.withDefault(option);
            }
        }
        return result;
    }

    /** Appends words that are already split. */
    public DbtCommand withArguments(List<String> words) {
        return with(new CommandParser(words).arguments(subcommand));
    }

    /** Replaces references to variables in the values. An exclusion that comes out empty excludes nothing. */
    public DbtCommand expand(UnaryOperator<String> expander) {
        return new DbtCommand(
                subcommand,
                arguments.stream()
                        .map(argument -> argument.expand(expander))
                        .filter(argument -> !argument.flag().equals(Flags.EXCLUDE)
                                || !argument.values().stream().allMatch(String::isBlank))
                        .toList());
    }

    /** Leaves out the vars that refer to a part of the window that the run lacks, so that a model's default applies. */
    public DbtCommand withoutVarsBeyond(@CheckForNull Window window) {
        Set<String> absent = new HashSet<>(Window.VARIABLES);
        if (window != null) {
            absent.removeAll(window.variables().keySet());
        }
        return new DbtCommand(
                subcommand,
                arguments.stream()
                        .map(argument -> argument.flag().equals(Flags.VARS)
                                ? new Argument(
                                        Flags.VARS,
                                        List.of(YamlMap.without(
                                                Flags.VARS, argument.values().get(0), absent)))
                                : argument)
                        .toList());
    }

    /** The subcommand, such as {@code build} or {@code source freshness}. */
    public String name() {
        return subcommand.words();
    }

    /** The line for people, which {@link #parse} reads back as an equal command. */
    public String display() {
        // A list cuts a long line off, and the selection says more than how its tests are chosen.
        Stream<Argument> shown =
                arguments.stream().sorted(Comparator.comparing(it -> it.flag().equals(Flags.INDIRECT_SELECTION)));
        return ("dbt " + name() + " " + ShellWords.join(words(shown))).strip();
    }

    /** Whether this only builds, runs, tests or seeds a selection, with the project's own settings. */
    public boolean isPlainSelection() {
        return subcommand.isOneOf(Subcommand.BUILD, Subcommand.RUN, Subcommand.TEST, Subcommand.SEED)
                && arguments.stream().allMatch(argument -> Flags.SELECTION.contains(argument.flag()));
    }

    /** Whether a retry can leave out the nodes that are done. Any other command is retried whole. */
    public boolean canRetry() {
        return subcommand.canRetry();
    }

    public Subcommand subcommand() {
        return subcommand;
    }

    /** What follows the executable. */
    public List<String> argv() {
        List<String> argv = new ArrayList<>(List.of(name().split(" ")));
        argv.addAll(words(arguments.stream().map(argument -> argument.expand(UnaryOperator.identity()))));
        return argv;
    }

    public boolean isBare() {
        return arguments.isEmpty();
    }

    public boolean has(String flag) {
        return indexOf(flag) >= 0;
    }

    public List<String> values(String flag) {
        return has(flag) ? arguments.get(indexOf(flag)).values() : List.of();
    }

    public Optional<String> value(String flag) {
        return values(flag).stream().findFirst();
    }

    /** The value of a flag, from the line or else from the variable that dbt reads for it. */
    public Optional<String> setting(String flag, Map<String, String> env) {
        return value(flag).or(() -> Optional.ofNullable(Flags.fromEnvironment(flag, env)));
    }

    /** Appends arguments, which win over earlier ones. */
    public DbtCommand with(List<Argument> more) {
        return new DbtCommand(
                subcommand, Stream.concat(arguments.stream(), more.stream()).toList());
    }

    public DbtCommand withDefault(Argument argument) {
        if (argument.flag().equals(Flags.VARS) && has(Flags.VARS)) {
            return without(Set.of(Flags.VARS)).with(List.of(argument, arguments.get(indexOf(Flags.VARS))));
        }
        return has(argument.flag()) || !subcommand.accepts(argument.flag()) ? this : with(List.of(argument));
    }

    public DbtCommand without(Set<String> flags) {
        return new DbtCommand(
                subcommand,
                arguments.stream().filter(it -> !flags.contains(it.flag())).toList());
    }

    /** Another subcommand, with those of this command's arguments that have one of the flags. */
    public DbtCommand as(Subcommand other, Set<String> flags) {
        return new DbtCommand(
                other,
                arguments.stream().filter(it -> flags.contains(it.flag())).toList());
    }

    /** A known flag is kept once, because a second {@code --vars} would make dbt forget the first. */
    private void add(Argument given) {
        String flag = given.flag();
        if (!subcommand.accepts(flag)) {
            throw new BadInputException(Texts.text("command.flag.notAccepted", name(), flag));
        }
        Argument argument = given.normalized();
        boolean adds = Flags.LISTS.contains(flag) || Flags.MAPS.contains(flag);
        int earlier = adds || Flags.SINGLE_VALUED.contains(flag) ? indexOf(flag) : -1;
        if (earlier < 0) {
            arguments.add(argument);
        } else {
            List<String> values = new ArrayList<>(adds ? values(flag) : List.of());
            values.addAll(argument.values());
            Argument joined = new Argument(flag, values);
            arguments.set(earlier, Flags.MAPS.contains(flag) ? joined.normalized() : joined);
        }
    }

    private int indexOf(String flag) {
        return arguments.stream().map(Argument::flag).toList().indexOf(flag);
    }

    private static List<String> words(Stream<Argument> arguments) {
        return arguments.flatMap(Argument::words).toList();
    }

    private static ShellWords words(String text) {
        if (text.length() > CommandParser.MAX_CHARS) {
            throw new BadInputException(Texts.text("command.tooLong", CommandParser.MAX_CHARS));
        }
        return new ShellWords(text);
    }

    private static void read(ShellWords text, List<DbtCommand> commands) {
        while (text.hasNext()) {
            List<String> words = text.next();
            if (!words.isEmpty()) {
                commands.add(new CommandParser(words).command());
            }
        }
    }

    private static List<DbtCommand> atLeastOne(List<DbtCommand> commands) {
        if (commands.isEmpty()) {
            throw new BadInputException(Texts.text("command.missing"));
        }
        return List.copyOf(commands);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof DbtCommand command && display().equals(command.display());
    }

    @Override
    public int hashCode() {
        return display().hashCode();
    }

    @Override
    public String toString() {
        return display();
    }
}
