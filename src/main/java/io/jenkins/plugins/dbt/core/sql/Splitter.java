package io.jenkins.plugins.dbt.core.sql;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.sql.Statement.Effect;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Finds the statements of a script. */
public final class Splitter {
    /** Jenkins takes forms of 200,000 bytes, in which the script stands twice. */
    public static final int MOST_CHARS = 100_000;

    public static final int MOST_STATEMENTS = 1_000;

    private Splitter() {}

    /**
     * A semicolon ends a statement unless it is in a string, a quoted name, a comment, parentheses, or a body of
     * {@code BEGIN ATOMIC ... END}.
     *
     * @throws BadInputException if the script is empty or past a limit, or leaves something open
     */
    public static List<Statement> split(String script, Dialect dialect) {
        if (script.length() > MOST_CHARS) {
            throw new BadInputException(Texts.text("sql.script.tooLong", MOST_CHARS));
        }
        if (script.indexOf('\0') >= 0) {
            throw new BadInputException(Texts.text("sql.script.hasNul"));
        }
        List<Statement> statements = statements(script, Lexer.tokens(script, dialect));
        if (statements.isEmpty()) {
            throw new BadInputException(Texts.text("sql.script.empty"));
        }
        if (statements.size() > MOST_STATEMENTS) {
            throw new BadInputException(Texts.text("sql.script.tooManyStatements", MOST_STATEMENTS));
        }
        requireCommit(statements);
        return statements;
    }

    private static List<Statement> statements(String script, List<Token> tokens) {
        List<Statement> statements = new ArrayList<>();
        Deque<Token> open = new ArrayDeque<>();
        int first = 0;
        for (int i = 0; i <= tokens.size(); i++) {
            if (i < tokens.size() && !(open.isEmpty() && tokens.get(i).is(";"))) {
                nest(open, tokens.get(i), i > 0 && tokens.get(i - 1).is("begin"));
                continue;
            }
            if (i > first) {
                statements.add(Statement.of(script, tokens.subList(first, i)));
            }
            first = i + 1;
        }
        if (!open.isEmpty()) {
            Token last = open.element();
            throw (last.is("(") ? Enclosure.PARENTHESIS : Enclosure.BLOCK).neverClosed(script, last.start());
        }
        return statements;
    }

    private static void nest(Deque<Token> open, Token token, boolean afterBegin) {
        boolean inParentheses = !open.isEmpty() && open.element().is("(");
        boolean inBlock = !open.isEmpty() && !inParentheses;
        if (token.is("(") || afterBegin && token.is("atomic") || inBlock && token.is("case")) {
            open.push(token);
        } else if (inParentheses && token.is(")") || inBlock && token.is("end")) {
            open.pop();
        }
    }

    /** The warehouse would silently roll back what is not committed when the session ends. */
    private static void requireCommit(List<Statement> statements) {
        for (int i = statements.size() - 1; i >= 0 && statements.get(i).effect() != Effect.ENDS_TRANSACTION; i--) {
            if (statements.get(i).effect() == Effect.BEGINS_TRANSACTION) {
                throw new BadInputException(Texts.text("sql.script.noCommit", i + 1));
            }
        }
    }
}
