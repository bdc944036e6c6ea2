"""Events of a curator's decisions, annotations, takedowns and erasures."""

from ...core.events import FAILURE, SUMMARY, WARNING, Kind


class DecisionEvent(Kind):
    RECORDED = SUMMARY, "{changes}."
    NOT_A_SEED = (
        FAILURE,
        "{subject} is not a seed of this collection. To make it one: seedloft decide {directory:shell} add "
        "URL",
        "{subject} is not a seed of this collection. The tab Add seeds makes it one.",
    )
    CHANGED_ELSEWHERE = FAILURE, "{subject} was changed elsewhere, and now {marks}."
    MORE_CHANGED_ELSEWHERE = FAILURE, "{count:#more seed was|more seeds were} changed elsewhere."
    UNCHANGED = SUMMARY, "{count:#seed was|seeds were} so already."
    TO_RERANK = (
        SUMMARY,
        "To re-rank the rest by your decisions: seedloft score {directory:shell} --offline",
        "",
    )
    NOT_A_URL = FAILURE, "{subject} is not a URL, such as https://example.org/story."
    WITHHELD = WARNING, "{subject} is withheld, so it will be neither fetched nor exported."
    ALREADY_ACCEPTED = SUMMARY, "{count:#seed was|seeds were} accepted already."
    LEFT = WARNING, "{subject} is a seed already, and still {marks}."
    MORE_LEFT = WARNING, "{count:#more seed was|more seeds were} left so."
    TO_OVERRULE = (
        WARNING,
        "Adding overrules nothing: to change that, accept or mark the seed itself.",
        "To change that, decide on it in the queue.",
    )
    TO_SCORE = (
        SUMMARY,
        "To fetch and rank what is new: seedloft score {directory:shell}",
        "What is new gets its title and rank when the seeds are next scored.",
    )
    CLASH = WARNING, "Decisions clash on {subject}, which stays accepted: {clash}."
    MORE_CLASHES = WARNING, "{count:#more seed was|more seeds were} both accepted and rejected."
    TO_SETTLE = (
        WARNING,
        "To settle a clash: seedloft decide {directory:shell} accept URL, or reject URL",
        "The queue lists the clashes to settle.",
    )
    NOTHING_TO_UNDO = WARNING, "{subject} has nothing to undo."
    UNDONE = SUMMARY, "Undone: {changes}."
    LATER_CHANGES_KEPT = WARNING, "Later changes to {count:#seed} were kept."


class SheetEvent(Kind):
    READ = SUMMARY, "Read {count:#row}."
    READ_UNCHANGED = SUMMARY, "Read {count:#row}; nothing was changed."
    OUTDATED = (
        WARNING,
        "The collection has newer decisions than {count:#row} of {subject}. They were kept: export again to "
        "see or change them.",
    )
    UNREADABLE = FAILURE, "{subject}, line {line:d}: {problem}"
    NOT_A_SEED = FAILURE, "{subject}, line {line:d}: {url:.200} is not a seed of this collection."
    REPEATED = FAILURE, "{subject}, line {line:d}: an earlier row gives {url} another {name}, which was kept."
    OVERRULED = (
        FAILURE,
        "{subject}, line {line:d}: {curator} set the {name} of {url} at {at:.16} UTC, which this row does "
        "not know of. That was kept; --overwrite puts the sheet first.",
        "{subject}, line {line:d}: {curator} set the {name} of {url} at {at:.16} UTC, which this row does "
        "not know of. That was kept; “Overwrite newer decisions” puts the sheet first.",
    )
    CONFLICT = (
        FAILURE,
        "{subject}, line {line:d}: {url} {theirs} there, but here it {ours} ({curator}, {at}). "
        "That was kept; `decide --from` with --overwrite puts the record first.",
        "{subject}, line {line:d}: {url} {theirs} there, but here it {ours} ({curator}, {at}). "
        "That was kept; “Overwrite newer decisions” puts the record first.",
    )
    SUPERSEDED = (
        WARNING,
        "{subject}, line {line:d}: {url} {theirs} there, but was changed here since, and {ours} "
        "({curator}, {at}). That was kept.",
    )
    UNDONE = (
        WARNING,
        "{subject}, line {line:d}: a change by {curator} to {url} was undone here, and stays undone. "
        "`decide --from` with --overwrite brings it back.",
        "{subject}, line {line:d}: a change by {curator} to {url} was undone here, and stays undone. "
        "“Overwrite newer decisions” brings it back.",
    )
    CLASH = (
        FAILURE,
        "{subject}, lines {first:d} and {line:d}: {url} is one seed here, which one row accepts and another "
        "rejects. They count as accepting it.",
    )
    MASKED = (
        FAILURE,
        "{subject}, line {line:d}: {url:.200} is not a seed here, and its token is masked. Add the whole "
        "URL with `seedloft decide DIR add`, and read the file again.",
        "{subject}, line {line:d}: {url:.200} is not a seed here, and its token is masked. Add the whole "
        "URL under Add seeds, and read the file again.",
    )
    NEW_SEEDS = SUMMARY, "{count:#page is a new seed|pages are new seeds} here."
    KEPT_FOR_LATER = (
        SUMMARY,
        "{count:#page is|pages are} not among the seeds. What was said holds if one turns up.",
    )
    TO_UNDO = (
        SUMMARY,
        "To take it all back: seedloft decide {directory:shell} undo {action}",
        "History can take it all back.",
    )
    MORE_NOTES = WARNING, "{subject} has {count:#more such row}."
    MORE = FAILURE, "{subject} has {count:#more problem}. Mend these and read it again."


class TakedownEvent(Kind):
    WITHHELD = SUMMARY, "Withheld {what}, for good."
    EMBARGOED = SUMMARY, "Withheld {what}, until {day}."
    SAME_POST = SUMMARY, "Also withheld, as the same post: {subject}"
    WHOLE_POST = (
        WARNING,
        "That withholds the whole post. For the comment alone, lift it and give --comment {id:shell}.",
        "That withholds the whole post.",
    )
    NO_SUCH_COMMENTER = (
        WARNING,
        "No comment by “{name}” is held from {blog}. Later ones will be withheld. Check the spelling in "
        "`seedloft export DIR comments`.",
    )
    TOTAL = SUMMARY, "Withheld in all: {seeds:#seed} and {posts:#blog post}."
    TOTAL_WITH_COMMENTS = (
        SUMMARY,
        "Withheld in all: {seeds:#seed}, {posts:#blog post} and {comments:#comment}.",
    )
    WARCS_KEPT = (
        SUMMARY,
        "The WARC files keep what they hold, and so do exports made earlier: make those again.",
    )
    NOT_WITHHELD = (
        FAILURE,
        "No withholding names {what}. `seedloft withhold {directory:shell}` lists them.",
        "No withholding names {what}.",
    )
    LIFTED = SUMMARY, "No longer withheld: {what}."
    STILL_WITHHELD = WARNING, "{subject} is still withheld, with {what}."


class ErasureEvent(Kind):
    """A run's record is kept, so these name a post or an author only by its place among the arguments."""

    FORGOT = SUMMARY, "Forgot {posts:#post}, and {seeds:#seed} that no other post shared."
    COPIES_REMAIN = (
        WARNING,
        "Copies may remain in the files it was collected from, earlier exports and your backups.",
    )
    NO_SUCH_POST = (
        FAILURE,
        "The collection has no post at --post number {numbers:commas}, or has erased it already. Give its "
        "URL or its id, as in the table social_posts.",
    )
    AUTHOR_AMBIGUOUS = (
        FAILURE,
        "--author number {number} has posts on {platforms:and}. Name the platform, as in reddit:NAME.",
    )
    AUTHOR_UNKNOWN = (
        FAILURE,
        "--author number {number} has no posts in the collection. Name the platform, as in reddit:NAME.",
    )
    AUTHOR_HAS_NO_POSTS = (
        WARNING,
        "--author number {number} has no posts here. Any that come later will be erased.",
    )
    SCRATCH_REMOVED = SUMMARY, "Removed {count:#scratch file} that a stopped command had left."
    CACHE_REMOVED = SUMMARY, "Removed the notebook's cache, {subject}/."
    ERASED_IN_COPY = SUMMARY, "Erased {count:#post} from {subject} too."
    COPY_REMAINS = (
        FAILURE,
        "{subject} may still hold erased posts. {error} Then run `seedloft forget` again, or delete it.",
    )
    COPY_REMOVED = WARNING, "Removed {subject}: it may hold erased posts, and is too damaged to edit."


class TaggingEvent(Kind):
    MERGED = SUMMARY, "Merged {count:#tag} into “{name}”. Each post keeps the tags that its author wrote."
    ANNOTATED = SUMMARY, "Annotated the passage."
