"""The headings that schools and quiz tools use, and what each announces."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache


class Word(Enum):
    SCHOOL_ID = auto()
    ID = auto()
    STUDENT = auto()  # an id or a name, as its cells show
    EMAIL = auto()
    USER = auto()
    NAME = auto()
    FIRST = auto()
    LAST = auto()
    COUNTER = auto()
    CLASS = auto()
    DETAIL = auto()
    TOTAL = auto()
    SCORE = auto()
    VERDICT = auto()
    OVERRIDE = auto()
    MAXIMUM = auto()
    ANSWER = auto()
    KEY = auto()
    ITEM_ID = auto()
    ITEM = auto()
    STEP = auto()
    SKILL = auto()
    ATTEMPT = auto()
    TIME = auto()
    START = auto()
    STATUS = auto()
    TEST = auto()
    VERSION = auto()
    OTHER = auto()
    NONE = auto()

    @property
    def is_identity(self) -> bool:
        return self.value <= Word.LAST.value


# Squashed spellings. Within each kind, the earlier is preferred where a table has several.
SPELLINGS = {
    Word.SCHOOL_ID: """sisid sisuserid studentsisid sid studentid studentnumber studentno studentnum
        studentcode studentidnumber idnumber idno pupilid pupilnumber learnerid localid stateid ssid upn
        admissionnumber admissionno admno candidatenumber candidateno candidateid rollno rollnumber matricule
        matrikelnummer anonstudentid stuid childid examineeid personid participantid idstud externalid
        customid uniqueuserid orgdefinedid""",
    Word.ID: "id userid zipgradeid identifier identifiant",
    Word.STUDENT: """student students pupil pupils learner child candidate participant player examinee user
        person respondent eleve etudiant schuler schulerin alumno estudiante aluno leerling""",
    Word.EMAIL: """email emailaddress emailid mail adresseemail adressedecourriel emailadresse correo
        correoelectronico direcciondecorreo""",
    Word.USER: "username login loginid sisloginid userlogin nomdutilisateur benutzername nombredeusuario",
    Word.NAME: """name names fullname displayname playername nomcomplet nometprenom nombrecompleto naam nome
        navn namn""",
    Word.FIRST: "firstname first forename givenname fname prenom vorname nombre voornaam",
    Word.LAST: """lastname last surname familyname lname nom nomdefamille nachname apellido apellidos
        achternaam""",
    Word.COUNTER: "# no nr num number row index rank sno srno unnamed0 rowid cardnumber",
    Word.CLASS: """class classes section sections period homeroom room form set group groups classgroup
        tutorgroup reggroup classe klasse clase grupo groupe turma klas""",
    Word.DETAIL: """school campus district grade year yeargroup cohort teacher tutor instructor course
        institution department gender sex age dob dateofbirth birthdate ethnicity race language ell el eal esl
        lep iep sen send sped fsm frl pp pupilpremium gifted house team table seat block term semester subject
        booklet country middlename nickname preferredname initials attendance weight schule ecole escuela
        jahrgang readingage spellingage female male ses absences""",
    Word.TOTAL: """total sum subtotal average avg mean % percent percentage pct percentile overall accuracy
        final rawscore scalescore scaledscore finalscore currentscore finalgrade currentgrade lettergrade
        level band performancelevel proficiency percentcorrect %correct %score score% ncorrect nincorrect
        numcorrect numbercorrect numberincorrect #correct #incorrect incorrect wrong unattempted
        correctanswers incorrectanswers numberofcorrect numberofcorrectanswers numquestions totalquestions
        numberofincorrect summe gesamt gesamtpunktzahl prozent moyenne somme suma promedio totaal totale
        bewertung calificacion cijfer answered pass passed""",
    Word.SCORE: """score points pts earnedpoints pointsearned pointsreceived pointsawarded autoscore itemscore
        questionscore questionpoints marks mark marksawarded marksobtained awarded earned credit value
        punkte punktzahl puntos puntuacion punten pontos""",
    Word.VERDICT: "firstattempt correct iscorrect correctness answeredcorrectly outcome result right success",
    Word.OVERRIDE: "manualscore overridescore teacherscore adjustedscore",
    Word.MAXIMUM: """max maximum maxpoints maxpts maxscore maxmark maxmarks maximumpoints maximumscore
        maximummark maximummarks possible possiblepoints pointspossible possiblescore possiblemarks outof
        marksavailable pointsavailable availablemarks availablepoints available pointvalue fullmarks worth
        questionmax itemmax
        maxpunkte bareme maximalepunktzahl punktemax""",
    Word.ANSWER: """answer response stu choice selected chosen answertext givenanswer selectedanswer
        answergiven resp useranswer""",
    Word.KEY: "key answerkey correctanswer rightanswer correctresponse prikey answers solution solutions",
    Word.ITEM_ID: """problemid itemid questionid questionnumber questionno itemnumber itemno question# item#
        qid taskid q# contentid exerciseid questionkey questioncode itemcode itemkey questionref""",
    Word.ITEM: """question item problem problemname questiontext questiontitle questionname itemname task
        exercise questions items q frage aufgabe pregunta qtext qtitle questionlabel itemlabel itemtext
        variable""",
    Word.STEP: "stepname step part questionpart subquestion",
    Word.SKILL: """skillname skill skills standard standards standardcode kc knowledgecomponent objective
        objectives learningobjective learningtarget topic topics strand domain concept competency tag tags
        ccss teks skillid""",
    Word.ATTEMPT: "orderid attempt attemptnumber attemptno attempt# try",
    Word.TIME: """timestamp firsttransactiontime submitted submittedat submittedon submissiontime
        submissiondate datesubmitted timesubmitted completed completedat completedon completiontime
        datecompleted finished finishedat endtime answeredat createdat datetime time horodateur zeitstempel
        marcatemporal beendet termine finalizado attemptend""",
    Word.START: """started startedon startedat starttime stepstarttime date datetaken testdate datum fecha
        attemptstart""",
    Word.STATUS: "state status submissionstatus attemptstatus absent etat estado",
    Word.TEST: """quizname testname assessmentname examname quiz test assessment exam quiztitle assignment
        assignmentname activity quizid assignmentid""",
    Word.VERSION: "keyversion version testversion testform",
    Word.OTHER: """feedback comment comments notes note remarks duration timetaken timespent elapsedtime
        seconds minutes lateness late viewcount submissioncount submissionid attempts attemptcount
        lastmodifiedtime quizcreated dataexported ipaddress itemtype questiontype hints sectionsisid
        confidence rt responsetime endoflineindicator""",
}
WORDS = {spelling: word for word, spellings in SPELLINGS.items() for spelling in spellings.split()}
PREFERENCE = {spelling: place for place, spelling in enumerate(WORDS)}

LEAD_IN = re.compile(
    r"(whatis|whats|please|enter|type|write|your|votre|students?|pupil|learner|quiz|test|legal)+"
)
CODE_ENDING = re.compile(r"(id|name|code|number|no|level)$")
ASIDE = re.compile(r"\s*([(\[].*[)\]]|/\s*[\d.,]+)\W*$")
TOTAL_WORDS = re.compile(
    r"\b(totals?|subtotal|average|avg|overall|percentile|incorrect|(current|final) (score|points|grade))\b"
)


def squashed(text: str) -> str:
    """Lower-case letters and digits, without accents."""
    return re.sub(r"[^\w%#]+|_", "", unicodedata.normalize("NFKD", text.casefold()))


@lru_cache(maxsize=4096)
def spelling_of(header: str) -> str:
    """The known spelling that the heading amounts to, or nothing."""
    plain = squashed(ASIDE.sub("", header[:200]) or header[:200])
    lead_in = LEAD_IN.match(plain)
    for text in (plain, plain.removeprefix("your"), plain[lead_in.end() :] if lead_in else ""):
        if text in WORDS:
            return text
        if WORDS.get(stem := CODE_ENDING.sub("", text)) in (Word.CLASS, Word.DETAIL):
            return stem
    if plain.endswith(("studentid", "studentnumber")):
        return "studentid"
    if re.fullmatch(r"\w+( \w+)?([_ ](id|Id|ID)|(?<=[a-z])(Id|ID))", header):
        return "submissionid"  # the id of something else, and never an item
    words = re.findall(r"[a-z]+", header.casefold())
    return "total" if len(words) <= 4 and "?" not in header and TOTAL_WORDS.search(" ".join(words)) else ""


def word_for(header: str) -> Word:
    return WORDS.get(spelling_of(header), Word.NONE)


def preference(header: str) -> int:
    return PREFERENCE.get(spelling_of(header), len(PREFERENCE))
