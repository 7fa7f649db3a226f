package dev.coppice.sample;

import com.google.common.base.Suppliers;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * The sample's rows. Each fact follows from a fixed seed and the number of the question or user that it is about, so
 * the tables agree with each other though each is generated alone.
 */
final class StackOverflow {
    private static final long REAL_QUESTIONS = 23_020_127;
    private static final long FEWEST_QUESTIONS = 1000;
    private static final int QUESTIONS_A_USER = 16;
    private static final byte[] BAR = {'|'};

    /** The last slot's comment is on the question's first answer, and comes after any answer. */
    private static final int ON_ANSWER = 4;

    private static final String POST_COLUMNS = """
            id, title STRING, body STRING, accepted_answer_id%1$s, answer_count%1$s, comment_count,
            community_owned_date TIMESTAMP, creation_date TIMESTAMP, favorite_count%1$s, last_activity_date TIMESTAMP,
            last_edit_date TIMESTAMP, last_editor_display_name STRING, last_editor_user_id, owner_display_name STRING,
            owner_user_id, parent_id%2$s, post_type_id, score, tags STRING, view_count%1$s""";

    /** From -3 up. The last stands for all that are higher. */
    private static final Weights SCORES = new Weights(1, 2, 5, 67, 18, 4.5, 1.5, 1);

    private static final Weights BADGE_CLASSES = new Weights(3, 22, 75);

    /** Each has random numbers of its own. */
    private enum Fact {
        TAGS,
        ANSWERS,
        COMMENTS,
        POST,
        COMMENT,
        USER,
        BADGE
    }

    private final long questions;
    private final long users;
    private final PostTimes timeline = new PostTimes();
    private final Phrases phrases = new Phrases();
    private final Replies answers;
    private final Replies comments;

    /** Lazy, since most starts find the sample built. */
    private final Supplier<Tags> tags = Suppliers.memoize(() -> new Tags(phrases.list("topic")));

    private final Supplier<long[]> tagCounts;

    StackOverflow(double scale) {
        questions = Math.max(FEWEST_QUESTIONS, Math.round(scale * REAL_QUESTIONS));
        users = questions / QUESTIONS_A_USER;
        answers = new Replies(questions, new double[] {.35, .22, .12, .06, .045}, new double[] {.2, 1, 6, 48, 700});
        comments = new Replies(questions, new double[] {.12, .08, .04, .02, .05}, new double[] {.1, .5, 3, 30, 800});
        tagCounts = Suppliers.memoize(() -> tags.get().count(questions, question -> random(Fact.TAGS, question)));
    }

    /** The questions first. */
    List<SampleTable> tables() {
        return List.of(
                new SampleTable(
                        "posts_questions",
                        "Questions, from July 2008 to September 2022.",
                        POST_COLUMNS.formatted("", " STRING"),
                        questions,
                        this::addQuestion),
                new SampleTable(
                        "badges",
                        "The badges that users earned.",
                        "id, name STRING, date TIMESTAMP, user_id, class, tag_based BOOL",
                        2 * users,
                        this::addBadge),
                new SampleTable("users", "The users who posted.", """
                        id, display_name STRING, about_me STRING, age STRING, creation_date TIMESTAMP,
                        last_access_date TIMESTAMP, location STRING, reputation, up_votes, down_votes, views,
                        profile_image_url STRING, website_url STRING""", users, this::addUser),
                new SampleTable(
                        "tags",
                        "Each tag, and how many questions carry it.",
                        "id, tag_name STRING, count, excerpt_post_id, wiki_post_id",
                        Tags.COUNT,
                        this::addTag),
                new SampleTable(
                        "posts_answers",
                        "The answers to the questions.",
                        POST_COLUMNS.formatted(" STRING", ""),
                        questions,
                        this::addAnswers),
                new SampleTable(
                        "comments",
                        "Comments on questions and answers.",
                        "id, text STRING, creation_date TIMESTAMP, post_id, user_id, user_display_name STRING, score",
                        questions,
                        this::addComments));
    }

    private static SplittableRandom random(Fact fact, long number) {
        return new SplittableRandom((fact.ordinal() + 1L) << 48 | number);
    }

    private int answerSlots(long question) {
        return answers.slots(question, random(Fact.ANSWERS, question));
    }

    private int commentSlots(long question) {
        int slots = comments.slots(question, random(Fact.COMMENTS, question));
        return has(slots, ON_ANSWER) && answerSlots(question) == 0 ? slots ^ 1 << ON_ANSWER : slots;
    }

    private static boolean has(int slots, int slot) {
        return (slots >> slot & 1) != 0;
    }

    private long firstAnswer(long question, int slots) {
        return answers.place(question, Integer.numberOfTrailingZeros(slots));
    }

    private static long idAt(long place) {
        return place + 1;
    }

    /** Some point within a place, as a fraction of the whole history. */
    private double when(long place, SplittableRandom random) {
        return (place + random.nextDouble()) / (questions * Replies.PLACES);
    }

    /** One who had joined by then. Early users post the most. */
    private long userBy(double when, SplittableRandom random) {
        return idAt((long) (when * users * random.nextDouble()));
    }

    /** At least 1, and seldom much more. */
    private static long heavyTailed(SplittableRandom random) {
        return (long) (1 / random.nextDouble(1e-4, 1));
    }

    private static long score(SplittableRandom random) {
        int score = SCORES.pick(random) - 3;
        return score < 4 ? score : 3 + heavyTailed(random);
    }

    private void addQuestion(long question, RowAppender out) {
        long place = question * Replies.PLACES;
        SplittableRandom random = random(Fact.POST, place);
        Tags vocabulary = tags.get();
        int[] picked = vocabulary.pick(random(Fact.TAGS, question));
        int answered = answerSlots(question);
        long score = score(random);
        out.number(idAt(place));
        phrases.addTitle(random, vocabulary.name(picked[0]), vocabulary.name(picked[picked.length - 1]), out);
        out.text(phrases.pick("question", random))
                .numberIf(
                        answered != 0 && random.nextBoolean(),
                        answered == 0 ? 0 : idAt(firstAnswer(question, answered)))
                .number(Integer.bitCount(answered))
                .number(Integer.bitCount(commentSlots(question) & ~(1 << ON_ANSWER)));
        long lastAnswer = answered == 0 ? place : answers.place(question, 31 - Integer.numberOfLeadingZeros(answered));
        addHistory(place, lastAnswer, score > 0 && random.nextBoolean() ? (score + 1) / 2 : 0, random, out);
        out.none().number(1).number(score);
        for (int i = 0; i < picked.length; i++) {
            (i == 0 ? out : out.append(BAR)).append(vocabulary.name(picked[i]));
        }
        out.endValue().number(random.nextInt(5, 60) * heavyTailed(random) + 200 * Math.max(0, score));
    }

    private void addAnswers(long question, RowAppender out) {
        int slots = answerSlots(question);
        for (int rest = slots; rest != 0; rest &= rest - 1) {
            long place = firstAnswer(question, rest);
            SplittableRandom random = random(Fact.POST, place);
            out.number(idAt(place))
                    .none()
                    .text(phrases.pick("answer", random))
                    .none()
                    .none()
                    .number(rest == slots && has(commentSlots(question), ON_ANSWER) ? 1 : 0);
            addHistory(place, place, 0, random, out);
            out.number(idAt(question * Replies.PLACES))
                    .number(2)
                    .number(score(random) + random.nextInt(2))
                    .none()
                    .none();
        }
    }

    /** The columns from {@code community_owned_date} to {@code owner_user_id}, which both kinds of post have. */
    private void addHistory(long place, long lastReply, long favorites, SplittableRandom random, RowAppender out) {
        double created = when(place, random);
        boolean edited = random.nextInt(5) == 0;
        double editedAt = edited ? created + (1 - created) * random.nextDouble() / 1000 : created;
        double active = Math.max(editedAt, lastReply == place ? 0 : when(lastReply + 1, random));
        long creationDate = timeline.at(created);
        long owner = userBy(created, random);
        out.none()
                .number(creationDate)
                .numberIf(favorites > 0, favorites)
                .number(active == created ? creationDate : timeline.at(Math.min(active, 1)))
                .numberIf(edited, edited ? timeline.at(editedAt) : 0)
                .none()
                .numberIf(edited, random.nextBoolean() ? owner : userBy(editedAt, random))
                .none()
                .number(owner);
    }

    private void addComments(long question, RowAppender out) {
        for (int rest = commentSlots(question); rest != 0; rest &= rest - 1) {
            int slot = Integer.numberOfTrailingZeros(rest);
            long place = comments.place(question, slot);
            SplittableRandom random = random(Fact.COMMENT, place);
            double created = when(place, random);
            out.number(idAt(place))
                    .text(phrases.pick("comment", random))
                    .number(timeline.at(created))
                    .number(idAt(
                            slot == ON_ANSWER
                                    ? firstAnswer(question, answerSlots(question))
                                    : question * Replies.PLACES))
                    .number(userBy(created, random))
                    .none()
                    .number(Math.max(0, score(random)));
        }
    }

    private void addUser(long user, RowAppender out) {
        SplittableRandom random = random(Fact.USER, user);
        double joined = (double) user / users;
        long reputation = 1 + (heavyTailed(random) - 1) * random.nextInt(5, 50);
        out.number(idAt(user))
                .text(Phrases.utf8("user" + idAt(user)))
                .textIf(random.nextInt(8) == 0, phrases.pick("about", random))
                .none()
                .number(timeline.at(joined))
                .number(timeline.at(1 - (1 - joined) * random.nextDouble() / 20))
                .textIf(random.nextInt(4) == 0, phrases.pick("location", random))
                .number(reputation)
                .number(random.nextLong(reputation) / 4)
                .number(random.nextLong(reputation) / 60)
                .number(random.nextLong(reputation + 20) / 3)
                .none()
                .none();
    }

    private void addBadge(long badge, RowAppender out) {
        SplittableRandom random = random(Fact.BADGE, badge);
        double earned = (badge + random.nextDouble()) / (2 * users);
        boolean forTag = random.nextInt(100) == 0;
        out.number(idAt(badge))
                .text(forTag ? tags.get().name(tags.get().pick(random)[0]) : phrases.pick("badge", random))
                .number(timeline.at(earned))
                .number(userBy(earned, random))
                .number(BADGE_CLASSES.pick(random) + 1)
                .number(forTag ? 1 : 0);
    }

    private void addTag(long tag, RowAppender out) {
        long count = tagCounts.get()[(int) tag];
        if (count > 0) {
            out.number(idAt(tag))
                    .text(tags.get().name((int) tag))
                    .number(count)
                    .none()
                    .none();
        }
    }
}
