"""The headings that schools and quiz tools use, and what each announces."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache


class HeaderKind(Enum):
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
        return self.value <= HeaderKind.LAST.value


# Squashed spellings. Within each kind, the earlier is preferred where a table has several.
SPELLINGS = {
    HeaderKind.SCHOOL_ID: """sisid sisuserid studentsisid sid studentid studentnumber studentno
        studentnum studentcode studentidnumber idnumber idno pupilid pupilnumber learnerid localid
        stateid ssid upn admissionnumber admissionno admno candidatenumber candidateno candidateid
        rollno rollnumber matric matricula matricule matrikelnummer anonstudentid stuid childid
        examineeid personid participantid idstud externalid externalreference customid uniqueuserid
        orgdefinedid usn leerlingnr
        registernumber regno 学号 學號 考号""",
    HeaderKind.ID: "id userid zipgradeid identifier identifiant",
    HeaderKind.STUDENT: """student students pupil pupils learner child candidate participant player players
        examinee user person respondent eleve etudiant schuler schulerin alumno estudiante aluno leerling""",
    HeaderKind.EMAIL: """email emailaddress emailid mail adresseemail adressedecourriel emailadresse
        emailadres correo correoelectronico direcciondecorreo""",
    HeaderKind.USER: """username login loginid sisloginid userlogin nomdutilisateur benutzername
        nombredeusuario""",
    HeaderKind.NAME: """name names fullname displayname playername nomcomplet nometprenom
        nombrecompleto naam nome navn namn nama namasiswa nameofthestudent nameofstudent 이름
        姓名 氏名 名前""",
    HeaderKind.FIRST: "firstname first forename givenname fname prenom vorname nombre voornaam",
    HeaderKind.LAST: """lastname last surname familyname lname nom nomdefamille nachname apellido apellidos
        achternaam cognome""",
    HeaderKind.COUNTER: "# no nr num number row index rank sno srno unnamed0 rowid cardnumber",
    HeaderKind.CLASS: """class classes section sections period homeroom room form set group groups classgroup
        tutorgroup reggroup classe klasse clase grupo groupe turma klas 班级""",
    HeaderKind.DETAIL: """school campus district grade year yeargroup cohort teacher tutor instructor course
        institution department gender sex age dob dateofbirth birthdate ethnicity race language ell el eal esl
        lep iep sen send sped fsm frl pp pupilpremium gifted house team table seat block term semester subject
        booklet country middlename nickname preferredname initials attendance weight schule ecole escuela
        jahrgang readingage spellingage female male target ses absences""",
    HeaderKind.TOTAL: """total sum subtotal average avg mean % percent percentage pct percentile
        overall accuracy final rawscore scalescore scaledscore finalscore currentscore finalgrade
        currentgrade lettergrade level band performancelevel proficiency percentcorrect %correct
        %score score% ncorrect nincorrect numcorrect numbercorrect numberincorrect #correct #incorrect
        incorrect wrong unattempted correctanswers incorrectanswers numberofcorrect
        numberofcorrectanswers numquestions totalquestions numberofincorrect summe gesamt
        gesamtpunktzahl prozent moyenne somme suma promedio totaal totale bewertung calificacion
        cijfer answered questionsanswered pass passed puntaje nota voto acertos 合計 总分 總分""",
    HeaderKind.SCORE: """score points pts earnedpoints earnedpts earnedpt pointsearned pointsreceived
        pointsawarded autoscore itemscore questionscore questionpoints marks mark marksawarded marksobtained
        awarded earned credit value punkte punktzahl puntos puntuacion punten pontos
        punteggio punti 점수""",
    HeaderKind.VERDICT: """firstattempt correct iscorrect correctness answeredcorrectly outcome result right
        success correctincorrect""",
    HeaderKind.OVERRIDE: "manualscore overridescore teacherscore adjustedscore",
    HeaderKind.MAXIMUM: """max maximum maxpoints maxpts maxscore maxmark maxmarks maximumpoints maximumscore
        maximummark maximummarks possible posspt possiblepts possiblepoints pointspossible possiblescore
        possiblemarks outof marksavailable pointsavailable availablemarks availablepoints available pointvalue
        fullmarks worth questionmax itemmax maxpunkte bareme maximalepunktzahl punktemax maxpoang""",
    HeaderKind.ANSWER: """answer response stu choice selected chosen answertext givenanswer selectedanswer
        answergiven resp useranswer""",
    HeaderKind.KEY: """key answerkey correctanswer rightanswer correctresponse prikey answers solution
        solutions gabarito kunci 正確答案 正确答案 正解""",
    HeaderKind.ITEM_ID: """problemid itemid questionid questionnumber questionno itemnumber itemno question#
        item# qid taskid q# contentid exerciseid questionkey questioncode itemcode itemkey questionref
        questionidentifier qno activityid""",
    HeaderKind.ITEM: """question item problem problemname questiontext questiontitle questionname itemname
        task exercise questions items q qu qn frage aufgabe pregunta qtext qtitle questionlabel itemlabel
        itemtext itemdescription rubricitem criterion variable""",
    HeaderKind.STEP: "stepname step part questionpart subquestion",
    HeaderKind.SKILL: """skillname skill skills standard standards standardcode kc knowledgecomponent
        objective objectives learningobjective learningtarget topic topics strand domain concept competency
        tag tags ccss teks skillid comapping courseoutcome""",
    HeaderKind.ATTEMPT: "orderid attempt attemptnumber attemptno attempt# try",
    HeaderKind.TIME: """timestamp firsttransactiontime submitted submittedat submittedon submissiontime
        submissiondate datesubmitted timesubmitted completed completedat completedon completiontime
        datecompleted finished finishedat endtime answeredat createdat datetime time horodateur zeitstempel
        marcatemporal beendet termine finalizado attemptend""",
    HeaderKind.START: """started startedon startedat starttime stepstarttime date datetaken testdate datum
        fecha attemptstart""",
    HeaderKind.STATUS: "state status submissionstatus attemptstatus absent etat estado",
    HeaderKind.TEST: """quizname testname assessmentname examname quiz test assessment exam quiztitle
        assignment assignmentname activity quizid assignmentid""",
    HeaderKind.VERSION: "keyversion version testversion testform",
    HeaderKind.OTHER: """feedback comment comments notes note remarks duration timetaken timespent elapsedtime
        seconds minutes lateness late viewcount submissioncount submissionid attempts attemptcount
        lastmodifiedtime adjustment quizcreated dataexported ipaddress itemtype questiontype hints
        sectionsisid confidence rt responsetime endoflineindicator""",
}
WORDS = {
    unicodedata.normalize("NFKD", text): word for word, texts in SPELLINGS.items() for text in texts.split()
}
PREFERENCE = {spelling: place for place, spelling in enumerate(WORDS)}

LEAD_IN = re.compile(
    r"(whatis|whats|please|enter|type|write|your|votre|recipient|students?|pupils?|learners?|quiz|test|legal)+"
)
CODE_ENDING = re.compile(r"(id|name|code|number|no|level)$")
ASIDE = re.compile(r"\s*([(\[].*[)\]]|/\s*[\d.,]+)\W*$")
TOTAL_WORDS = re.compile(
    r"\b(totals?|subtotal|average|avg|overall|percentile|incorrect"
    r"|(current|final|percent|scaled?) (score|points|grade))\b"
)


ID_WORDS = re.compile(r"(?i:(\b|_)(id|no|nr|num|number|cod[eo]?|ref|reg|roll|nis|nim)(\b|_))|[a-z]I[dD]\b")
OF_A_ROW = re.compile(r"submission|response|attempt|record|row|session|entry|phone|zip|post", re.IGNORECASE)
FORM_WORDS = re.compile(r"(test |exam )?(form[ae]?|booklet|version|variant|paper)( code)?", re.IGNORECASE)
HINTS = {
    HeaderKind.ITEM_ID: r"\b(question|problem|item) (id|number|num|no|index|seq|sequence)$",
    HeaderKind.NONE: r"\b(total|final|overall|average|time|seconds|count)\b",
    HeaderKind.MAXIMUM: r"\b(max|maximum|possible)\b.*\b(score|points|marks?)$",
    HeaderKind.OVERRIDE: r"\bmanual.*\b(score|points|marks?)$",
    HeaderKind.SCORE: r"\b(auto\w*|question|item)\b.*\b(score|points|marks?)$",
    HeaderKind.KEY: r"\bcorrect (answer|option|choice|response)\b",
    HeaderKind.VERDICT: r"\bcorrect\b",
    HeaderKind.ANSWER: r"\b(answer|response|resposta)$",
}
ALSO_SUBJECTS = ("time", "number", "language", "weight", "percentage", "mean")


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
        if WORDS.get(stem := CODE_ENDING.sub("", text)) in (HeaderKind.CLASS, HeaderKind.DETAIL):
            return stem
    if plain.endswith(("studentid", "studentnumber")):
        return "studentid"
    if re.fullmatch(r"\w+( \w+)?([_ ](id|Id|ID)|(?<=[a-z])(Id|ID))", header):
        return "submissionid"  # the id of something else, and never an item
    words = re.findall(r"[a-z]+", header.casefold())
    return "total" if len(words) <= 4 and "?" not in header and TOTAL_WORDS.search(" ".join(words)) else ""


def word_for(header: str) -> HeaderKind:
    return WORDS.get(spelling_of(header), HeaderKind.NONE)


def hinted_word(header: str) -> HeaderKind:
    """What some word in a log's heading announces, as in "MaxQuestionScore"."""
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", header[:200])).casefold()
    return next((kind for kind, hint in HINTS.items() if re.search(hint, words)), HeaderKind.NONE)


def preference(header: str) -> int:
    return PREFERENCE.get(spelling_of(header), len(PREFERENCE))
